#include "report/table_description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/names.hpp"
#include "base/wording.hpp"
#include "data/times.hpp"
#include "report/json_text.hpp"
#include "report/text_table.hpp"

namespace flockfit::report {
namespace {

using data::Column;
using data::ColumnType;

struct ColumnFigures {
  std::size_t missing = 0;
  double mean = std::numeric_limits<double>::quiet_NaN();
  double least = mean;
  double most = mean;

  explicit ColumnFigures(const Column& column) {
    long double sum = 0;
    for (const double value : column.values) {
      if (std::isnan(value)) {
        ++missing;
        continue;
      }
      sum += value;
      if (!(least <= value)) least = value;
      if (!(most >= value)) most = value;
    }
    if (missing < column.values.size()) mean = static_cast<double>(sum / (column.values.size() - missing));
  }
};

std::vector<std::string> sorted_levels(const Column& column) {
  std::vector<std::string> levels = column.levels;
  std::ranges::sort(levels);
  return levels;
}

std::string summarize_values(const Column& column, const ColumnFigures& figures) {
  constexpr std::size_t most_levels_shown = 5;
  if (figures.missing == column.values.size()) return "none";
  if (column.type == ColumnType::number) {
    return fmt::format("{} to {}, mean {}", figure(figures.least), figure(figures.most), figure(figures.mean));
  }
  if (column.type == ColumnType::time) {
    const data::TimeFormat format = data::time_format_for(column.values);
    return fmt::format("{} to {}", data::format_time(figures.least, format), data::format_time(figures.most, format));
  }
  if (column.type == ColumnType::text) return counted(column.levels.size(), "different value");
  return first_few(sorted_levels(column), most_levels_shown);
}

Json column_as_json(const Column& column) {
  const ColumnFigures figures(column);
  Json entry{{"name", column.name}, {"type", name_of(column.type)}, {"missing", figures.missing}};
  if (column.type == ColumnType::number) {
    entry["mean"] = figures.mean;
    entry["min"] = figures.least;
    entry["max"] = figures.most;
  } else if (column.type == ColumnType::time) {
    const data::TimeFormat format = data::time_format_for(column.values);
    entry["min"] = data::format_time(figures.least, format);
    entry["max"] = data::format_time(figures.most, format);
  } else if (column.type == ColumnType::category) {
    entry["levels"] = sorted_levels(column);
  }
  return entry;
}

}  // namespace

std::string describe(const data::Table& table) {
  TextTable lines{{{"", "column", "type", "missing", "values"}}};
  for (const Column& column : table.columns) {
    const ColumnFigures figures(column);
    const std::string aliases = column.aliases.empty() ? "" : fmt::format(" ({})", join(column.aliases, ", "));
    lines.rows.push_back({std::to_string(lines.rows.size()), column.name + aliases, name_of(column.type),
                          std::to_string(figures.missing), summarize_values(column, figures)});
  }
  return fmt::format("{}: {}, {}{}\n\n{}", table.path.string(), counted(table.rows(), "row"),
                     counted(table.columns.size(), "column"), table.has_header ? "" : ", no header", lines.text());
}

std::string describe_as_json(const data::Table& table) {
  Json columns = Json::array();
  for (const Column& column : table.columns) columns.push_back(column_as_json(column));
  return json_text({{"rows", table.rows()}, {"columns", std::move(columns)}});
}

}  // namespace flockfit::report
