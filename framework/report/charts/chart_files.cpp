#include "report/charts/chart_files.hpp"

#include <cctype>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "io/table/csv_writer.hpp"
#include "report/charts/svg/scale.hpp"

namespace flockfit::report {

std::string file_stem(const Chart& chart) {
  constexpr std::size_t longest = 120;
  std::string stem;
  for (const unsigned char letter : lowercase(chart.title)) {
    if (std::isalnum(letter) != 0) {
      stem += static_cast<char>(letter);
    } else if (!stem.empty() && stem.back() != '-') {
      stem += '-';
    }
  }
  stem = stem.substr(0, std::min(longest, stem.find_last_not_of('-') + 1));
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
