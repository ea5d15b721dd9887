#include "report/table_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/names.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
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

  ColumnFigures() = default;
  explicit ColumnFigures(const Column& column) {
    // Each value is divided first, so that the sum cannot overflow. A power of two keeps that exact.
    constexpr double shrink = 0x1p-32;
    double sum = 0;
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
    std::size_t present = 0;
    for (const double value : column.values) {
      if (std::isnan(value)) continue;
      ++present;
      sum += value * shrink;
      lowest = std::min(lowest, value);
      highest = std::max(highest, value);
    }
    missing = column.values.size() - present;
    if (present == 0) return;
    mean = sum / static_cast<double>(present) / shrink;
    least = lowest;
    most = highest;
  }
};

std::vector<ColumnFigures> figures_of(const data::Table& table) {
  std::vector<ColumnFigures> figures(table.columns.size());
  constexpr std::size_t cells_worth_a_thread = 1 << 17;
  parallel_blocks(figures.size(), cells_worth_a_thread / (table.rows() + 1) + 1,
                  [&](std::size_t first, std::size_t size) {
                    for (std::size_t index = first; index < first + size; ++index)
                      figures[index] = ColumnFigures(table.columns[index]);
                  });
  return figures;
}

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
    return fmt::format("{} to {}", column.time_text(figures.least), column.time_text(figures.most));
  }
  if (column.type == ColumnType::text) return counted(column.levels.size(), "different value");
  return first_few(sorted_levels(column), most_levels_shown);
}

Json column_as_json(const Column& column, const ColumnFigures& figures) {
  Json entry{{"name", column.name}, {"type", name_of(column.type)}, {"missing", figures.missing}};
  if (column.type == ColumnType::number) {
    entry["mean"] = figures.mean;
    entry["min"] = figures.least;
    entry["max"] = figures.most;
  } else if (column.type == ColumnType::time) {
    entry["min"] = column.time_text(figures.least);
    entry["max"] = column.time_text(figures.most);
  } else if (column.type == ColumnType::category) {
    entry["levels"] = sorted_levels(column);
  }
  return entry;
}

}  // namespace

std::string describe(const data::Table& table) {
  TextTable lines{{{"", "column", "type", "missing", "values"}}};
  for (const ColumnFigures& figures : figures_of(table)) {
    const Column& column = table.columns[lines.rows.size() - 1];
    const std::string aliases = column.aliases.empty() ? "" : fmt::format(" ({})", join(column.aliases, ", "));
    lines.rows.push_back({std::to_string(lines.rows.size()), column.name + aliases, name_of(column.type),
                          std::to_string(figures.missing), summarize_values(column, figures)});
  }
  return fmt::format("{}: {}, {}{}\n\n{}", table.path.string(), counted(table.rows(), "row"),
                     counted(table.columns.size(), "column"), table.has_header ? "" : ", no header", lines.text());
}

std::string describe_as_json(const data::Table& table) {
  Json columns = Json::array();
  for (const ColumnFigures& figures : figures_of(table)) {
    columns.push_back(column_as_json(table.columns[columns.size()], figures));
  }
  return json_text({{"rows", table.rows()}, {"columns", std::move(columns)}});
}

}  // namespace flockfit::report
