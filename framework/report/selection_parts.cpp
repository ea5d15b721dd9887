#include "report/selection_parts.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>

#include "io/table/csv_writer.hpp"
#include "report/parts.hpp"
#include "report/result_json.hpp"

namespace flockfit::report {
namespace {

/// For the terminal, where the page has a chart. A long front is cut to its ends and the points near the chosen one.
Table front_table(const FitResult& result) {
  const std::vector<FrontPoint>& front = result.front;
  const auto count = std::ssize(front);
  const auto chosen = std::ranges::find(front, true, &FrontPoint::chosen) - front.begin();
  TextTable table{{{"", "features", result.search.objective, "test RMSE", "names"}}};
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    if (count > 12 && index > 2 && index + 1 < count && std::abs(index - chosen) > 3) continue;
    const FrontPoint& point = front[index];
    table.rows.push_back({point.chosen ? "*" : "", std::to_string(point.features.size()), figure(point.score),
                          figure(point.test_error), first_few(point.features, 5)});
  }
  const std::string part = std::ssize(table.rows) > count ? "" : fmt::format(" (front.csv has all {} points)", count);
  return {.cells = table,
          .caption = fmt::format("Front{}; * is the smallest within one standard error of the best:", part),
          .shown = Shown::on_terminal};
}

std::string front_csv(const std::vector<FrontPoint>& front) {
  std::vector<std::string> parameters;
  std::map<std::string, std::size_t> columns;
  for (const FrontPoint& point : front) {
    for (const Named& parameter : point.parameters) {
      if (columns.emplace(parameter.name, parameters.size()).second) parameters.push_back(parameter.name);
    }
  }
  data::CsvWriter csv;
  csv.cell("feature_count").cell("score").cell("standard_error").cell("features").cells(parameters);
  csv.row("test_rmse", "chosen", "model");
  for (const FrontPoint& point : front) {
    std::vector<double> values(parameters.size(), std::numeric_limits<double>::quiet_NaN());
    for (const Named& parameter : point.parameters) values[columns[parameter.name]] = parameter.value;
    csv.cell(point.features.size()).cell(point.score).cell(point.standard_error).cell(join(point.features, ";"));
    csv.cells(values).row(point.test_error, point.chosen ? 1 : 0, front_model_name(point));
  }
  return csv.text();
}

std::string stability_csv(const std::vector<Named>& stability) {
  data::CsvWriter csv;
  csv.row("feature", "frequency");
  for (const Named& feature : stability) csv.row(feature.name, feature.value);
  return csv.text();
}

Json front_json(const std::vector<FrontPoint>& front) {
  Json points = Json::array();
  for (const FrontPoint& point : front) {
    points.push_back({{"features", point.features},
                      {"score", point.score},
                      {"standard_error", point.standard_error},
                      {"test_rmse", point.test_error},
                      {"chosen", point.chosen},
                      {"model", front_model_name(point)}});
  }
  return points;
}

}  // namespace

void add_selection(Report& report, const FitResult& result) {
  if (!result.stability.empty())
    report.files.push_back({"stability.csv", [&] { return stability_csv(result.stability); }});
  if (result.front.empty()) return;
  // The front comes first, so that a terminal shows the errors next to the verdict.
  report.blocks.insert(report.blocks.begin(), front_table(result));
  report.files.push_back({"front.csv", [&] { return front_csv(result.front); }});
  for (const FrontPoint& point : result.front) report.files.push_back(model_file(front_model_name(point), point.model));
}

void add_selection(Json& document, const FitResult& result) {
  if (!result.front.empty()) document["front"] = front_json(result.front);
  if (!result.stability.empty()) document["stability"] = named_json(result.stability);
}

}  // namespace flockfit::report
