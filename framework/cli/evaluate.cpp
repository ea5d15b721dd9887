#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "io/pipeline/reader.hpp"
#include "io/table/csv_writer.hpp"
#include "io/table/numbers.hpp"
#include "io/table/read_table.hpp"
#include "search/problem_objective.hpp"

namespace flockfit::cli {
namespace {

using PointColumns = std::vector<const data::Column*>;

/// The reader takes a row such as 0,1,2,3, or one with a mistyped number, for names. Here it may well be a point.
void require_clear_header(const data::Table& table, const data::ReadOptions& options) {
  const auto is_number = [](const data::Column& column) {
    return !std::isnan(data::read_number(column.name).either());
  };
  if (options.header || !table.has_header || std::ranges::none_of(table.columns, is_number)) return;
  throw InputError(
      "the first row of {} could be a point or the columns' names. Add --set data.header=false if it is a point, or "
      "--set data.header=true.",
      table.path.string());
}

/// The columns x1, x2 and so on, as a run's files name them, or else all columns in their order.
PointColumns point_columns(const data::Table& table, std::size_t dimensions) {
  PointColumns columns;
  while (const data::Column* column = table.find(fmt::format("x{}", columns.size() + 1))) columns.push_back(column);
  if (columns.empty() || table.find("x0") != nullptr ||
      (columns.size() < dimensions && table.columns.size() == dimensions)) {
    columns.clear();
    for (const data::Column& column : table.columns) columns.push_back(&column);
  }
  if (columns.size() == dimensions) return columns;
  throw InputError(
      "the points in {} have {}, but the problem has {}. Give a column for each, or set problem.dimensions. "
      "If the file has other columns too, call the coordinates x1, x2 and so on.",
      table.path.string(), counted(columns.size(), "coordinate"), counted(dimensions, "dimension"));
}

/// One point after another.
std::vector<double> points_in(const data::Table& table, std::size_t dimensions) {
  const PointColumns columns = point_columns(table, dimensions);
  std::vector<double> points;
  points.reserve(table.rows() * dimensions);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const data::Column* column : columns) {
      if (column->type != data::ColumnType::number) {
        throw InputError("column '{}' of {} must hold only numbers.", column->name, table.path.string());
      }
      if (!std::isfinite(column->values[row])) {
        throw InputError("point {} of {} has no number in column '{}'.", row + 1, table.path.string(), column->name);
      }
      points.push_back(column->values[row]);
    }
  }
  return points;
}

Notes warnings_of_box(std::span<const double> points, const sdk::Box& box) {
  for (std::size_t k = 0; k < points.size(); ++k) {
    const std::size_t j = k % box.dimensions();
    if (points[k] >= box.lower[j] && points[k] <= box.upper[j]) continue;
    return {fmt::format("Point {} is the first outside the problem's box: x{} is {}, and its range is {} to {}.",
                        k / box.dimensions() + 1, j + 1, points[k], box.lower[j], box.upper[j])};
  }
  return {};
}

std::string values_as_csv(const search::Objective& problem, std::span<const double> points) {
  const std::size_t dimensions = problem.box().dimensions();
  const std::size_t count = points.size() / dimensions;
  const std::size_t objectives = problem.count();
  data::CsvWriter header;
  for (std::size_t k = 1; k <= objectives; ++k) header.cell(fmt::format("f{}", k));
  header.end_row();
  std::vector<double> values(count * objectives);
  return header.text() + data::csv_rows(count, [&](data::CsvWriter& csv, std::size_t row) {
           const std::span own = std::span(values).subspan(row * objectives, objectives);
           problem.score(points.subspan(row * dimensions, dimensions), own, {});
           // Readers of CSV skip an empty line, which would shift every later row.
           for (const double value : own) std::isfinite(value) ? csv.cell(value) : csv.cell("NaN");
           csv.end_row();
         });
}

}  // namespace

int evaluate_command(const Invocation& invocation) {
  // A pipeline with a problem has no [data], so those keys say how to read the points.
  std::vector<std::string> pipeline_settings;
  std::vector<std::string> table_settings;
  for (const std::string& setting : invocation.all("set")) {
    (setting.starts_with("data.") ? table_settings : pipeline_settings).push_back(setting);
  }
  const host::Catalog installed = invocation.catalog();
  const pipeline::Pipeline pipeline = pipeline::read_pipeline(invocation.operands[0], pipeline_settings, installed);
  if (!pipeline.problem) {
    throw InputError("{} has no [problem] to evaluate. For a model's values, use `flockfit predict`.",
                     invocation.operands[0]);
  }
  host::Catalog catalog = installed.with(pipeline.labels);
  const search::ProblemObjective problem(catalog.use(PluginKind::problem, pipeline.problem->name),
                                         pipeline.problem->dimensions, pipeline.seed);

  const data::ReadOptions options = pipeline::with_settings({}, table_settings);
  const data::Table table = data::read_table(invocation.operands[1], options);
  require_clear_header(table, options);
  if (!invocation.has("quiet")) print_notes(table.notes);
  const std::vector<double> points = points_in(table, problem.box().dimensions());
  print_warnings(problem.warnings());
  print_warnings(warnings_of_box(points, problem.box()));
  print_result(values_as_csv(problem, points));
  return 0;
}

}  // namespace flockfit::cli
