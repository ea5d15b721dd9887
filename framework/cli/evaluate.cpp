#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/study/problems.hpp"
#include "io/pipeline/reader.hpp"
#include "io/table/csv_writer.hpp"
#include "io/table/numbers.hpp"
#include "io/table/read_table.hpp"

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

/// The columns that have the coordinates' names, as a run's files do, or else all columns in their order.
PointColumns point_columns(const data::Table& table, const std::vector<std::string>& coordinates) {
  const std::size_t dimensions = coordinates.size();
  // Numbered columns are followed to their end, so that points with too many coordinates are noticed.
  const bool are_numbered = coordinates == experiments::numbered_names('x', dimensions);
  PointColumns columns;
  for (const std::string& name : are_numbered ? experiments::numbered_names('x', table.columns.size()) : coordinates) {
    if (table.find(name) == nullptr) break;
    columns.push_back(table.find(name));
  }
  if (columns.empty() || table.find("x0") != nullptr ||
      (columns.size() < dimensions && table.columns.size() == dimensions)) {
    columns.clear();
    for (const data::Column& column : table.columns) columns.push_back(&column);
  }
  if (columns.size() == dimensions) return columns;
  throw InputError(
      "the points in {} have {}, but the problem has {}. Give a column for each, or set problem.dimensions. "
      "If the file has other columns too, call the coordinates {}.",
      table.path.string(), counted(columns.size(), "coordinate"), counted(dimensions, "dimension"),
      first_few(coordinates, 3));
}

/// One point after another.
std::vector<double> points_in(const data::Table& table, const std::vector<std::string>& coordinates) {
  const PointColumns columns = point_columns(table, coordinates);
  std::vector<double> points;
  points.reserve(table.rows() * columns.size());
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

void require_whole_numbers(std::span<const double> points, const experiments::Problem& problem) {
  const sdk::Box& box = problem.objective->box();
  for (std::size_t k = 0; k < points.size(); ++k) {
    const std::size_t j = k % box.dimensions();
    if (box.kinds[j] != FLOCKFIT_INTEGER || points[k] == std::round(points[k])) continue;
    throw InputError("point {} has {} = {}, which must be a whole number.", k / box.dimensions() + 1,
                     problem.coordinates[j], points[k]);
  }
}

Notes warnings_of_box(std::span<const double> points, const experiments::Problem& problem) {
  const sdk::Box& box = problem.objective->box();
  for (std::size_t k = 0; k < points.size(); ++k) {
    const std::size_t j = k % box.dimensions();
    if (points[k] >= box.lower[j] && points[k] <= box.upper[j]) continue;
    return {fmt::format("Point {} is the first outside the problem's box: {} is {}, and its range is {} to {}.",
                        k / box.dimensions() + 1, problem.coordinates[j], points[k], box.lower[j], box.upper[j])};
  }
  return {};
}

std::string values_as_csv(const search::Objective& problem, std::span<const double> points) {
  const std::size_t dimensions = problem.box().dimensions();
  const std::size_t count = points.size() / dimensions;
  std::vector<double> values(count * problem.width());
  const auto values_of = [&](std::size_t row) {
    return std::span(values).subspan(row * problem.width(), problem.width());
  };
  parallel_for(
      count, [&](std::size_t row) { problem.score(points.subspan(row * dimensions, dimensions), values_of(row), {}); });
  data::CsvWriter header;
  header.cells(experiments::value_names(problem)).end_row();
  return header.text() + data::csv_rows(count, [&](data::CsvWriter& csv, std::size_t row) {
           for (const double value : values_of(row)) csv.cell_or_nan(value);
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
  Job job{.catalog = invocation.catalog(),
          .program = invocation.program,
          .destination = {.source = invocation.operands[0]}};
  job.pipeline = pipeline::read_pipeline(job.destination.source, pipeline_settings, job.catalog);
  if (!job.pipeline.problem) {
    throw InputError("{} has no [problem] to evaluate. For a model's values, use `flockfit predict`.",
                     invocation.operands[0]);
  }
  require_matching_program(job);
  const experiments::Problem problem = only_problem(job);

  const data::ReadOptions options = pipeline::with_settings({}, table_settings);
  const data::Table table = data::read_table(invocation.operands[1], options);
  require_clear_header(table, options);
  if (!invocation.has("quiet")) print_notes(table.notes);
  const std::vector<double> points = points_in(table, problem.coordinates);
  require_whole_numbers(points, problem);
  print_warnings(problem.warnings);
  print_warnings(warnings_of_box(points, problem));
  print_result(values_as_csv(*problem.objective, points));
  return 0;
}

}  // namespace flockfit::cli
