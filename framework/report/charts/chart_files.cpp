#include "report/charts/chart_files.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/table/csv_writer.hpp"
#include "report/charts/svg/scale.hpp"
#include "report/markup.hpp"

namespace flockfit::report {

std::string file_stem(const Chart& chart) {
  // Even in letters of four bytes, this fits in a file's name.
  constexpr std::size_t longest = 60;
  std::u32string letters;
  for (const char32_t letter : code_points(chart.title)) {
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(letter));
    const bool is_letter = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
    if (is_letter || (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO)) {
      letters += static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(letter)));
    } else if (!letters.empty() && letters.back() != U'-') {
      letters += U'-';
    }
  }
  const std::string stem = utf8(letters.substr(0, std::min(longest, letters.find_last_not_of(U'-') + 1)));
  return stem.empty() ? "chart" : stem;
}

std::string chart_csv(const Chart& chart) {
  std::set<std::string> more;
  for (const Trace& trace : chart.traces) {
    for (const auto& [name, column] : trace.more) more.insert(name);
  }
  data::CsvWriter csv;
  csv.cell("series").cell(chart.x.label).cell(chart.y.label.empty() ? "name" : chart.y.label);
  for (const std::string& name : more) csv.cell(name);
  csv.end_row();
  const auto add_position = [&](const ChartAxis& axis, double value) {
    if (!axis.categories.empty()) return void(csv.cell(axis.categories.at(std::lround(value))));
    axis.kind == AxisKind::dates&& std::isfinite(value) ? csv.cell(svg::time_text(value)) : csv.cell(value);
  };
  for (const Trace& trace : chart.traces) {
    for (std::size_t i = 0; i < trace.x.size() && !trace.name.empty(); ++i) {
      csv.cell(trace.name);
      add_position(chart.x, trace.x[i]);
      add_position(chart.y, trace.y[i]);
      for (const std::string& name : more) csv.cell(trace.more.contains(name) ? trace.more.at(name)[i] : std::nan(""));
      csv.end_row();
    }
  }
  return csv.text();
}

}  // namespace flockfit::report
