#include "report/selection_parts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>

#include "base/names.hpp"
#include "io/table/csv_writer.hpp"
#include "report/parts.hpp"
#include "report/result_json.hpp"

namespace flockfit::report {
namespace {

bool has_classes(const FitResult& result) {
  return result.dataset->train.has_classes();
}

/// For the terminal, where the page has a chart. A long front is cut to its ends and the points near the chosen one.
Table front_table(const FitResult& result) {
  const std::vector<FrontPoint>& front = result.front;
  const bool classes = has_classes(result);
  const std::string error = classes ? "error" : headline_name(classes);
  const bool is_rate = model::counts_errors(value_named<model::Metric>(result.search.objective));
  TextTable table{
      {{"", "features", "cost", "search " + result.search.objective, "validation " + error, "test " + error, "names"}}};
  const auto add_row = [&](const FrontPoint& point, const std::string& names) {
    table.rows.push_back(
        {point.chosen ? "*" : "", std::to_string(point.features.size()), figure(point.cost.value_or(0)),
         is_rate ? headline_text(point.score, true) : figure(point.score),
         headline_text(point.validation_error, classes), headline_text(point.test_error, classes), names});
  };
  const std::size_t all = result.dataset->schema.features.size();
  const auto count = std::ssize(front);
  const auto chosen = std::ranges::find(front, true, &FrontPoint::chosen) - front.begin();
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    if (count > 12 && index > 2 && index + 1 < count && std::abs(index - chosen) > 3) continue;
    const FrontPoint& point = front[index];
    add_row(point, point.features.size() == all ? "(all features)" : feature_list(point.features, result, 5));
  }
  const std::string part = std::ssize(table.rows) > count ? "" : fmt::format(" (front.csv has all {} points)", count);
  if (result.payoff && front.back().features.size() < all) add_row(result.payoff->all_features, "(all features)");
  if (!front.front().cost) {
    for (std::vector<std::string>& row : table.rows) row.erase(row.begin() + 2);
  }
  return {.cells = table,
          .caption = fmt::format("Front{}; * is {}:", part, reason_for_choice(result)),
          .shown = Shown::on_terminal};
}

std::string comparison_with_all(const FitResult& result) {
  const auto& [kind, subset, all] = *result.payoff;
  const bool classes = has_classes(result);
  const bool gains = subset.estimate < all.estimate - all.estimate_error;
  std::string text = kind != tune::Payoff::Kind::pays ? "Selection does not pay. "
                     : gains                          ? "Selection pays. "
                             : "Selection saves features, but does not clearly lower the error. ";
  if (!result.calibrated) text = "Validation flatters a selected subset. ";
  text += fmt::format("With {} of the {} features the validation {} is {}, against {} with all.",
                      subset.features.size(), all.features.size(), headline_name(classes),
                      headline_text(subset.validation_error, classes), headline_text(all.validation_error, classes));
  if (!std::isfinite(subset.test_error)) return text;
  return text + fmt::format(" On the test rows it is {} against {}.", headline_text(subset.test_error, classes),
                            headline_text(all.test_error, classes));
}

/// The key of a point's error on these rows.
std::string error_key(const std::string& rows, const FitResult& result) {
  return rows + (has_classes(result) ? "_error" : "_rmse");
}

std::string front_csv(const FitResult& result) {
  const std::vector<FrontPoint>& front = result.front;
  std::vector<std::string> parameters;
  std::map<std::string, std::size_t> columns;
  for (const FrontPoint& point : front) {
    for (const Named& parameter : point.parameters) {
      if (columns.emplace(parameter.name, parameters.size()).second) parameters.push_back(parameter.name);
    }
  }
  data::CsvWriter csv;
  csv.cell("feature_count").cell("score").cell("standard_error").cell("features").cells(parameters);
  if (front.front().cost) csv.cell("feature_cost");
  csv.row("estimate", "estimate_error", error_key("validation", result), error_key("test", result), "chosen", "model");
  for (const FrontPoint& point : front) {
    std::vector<double> values(parameters.size(), std::numeric_limits<double>::quiet_NaN());
    for (const Named& parameter : point.parameters) values[columns[parameter.name]] = parameter.value;
    csv.cell(point.features.size()).cell(point.score).cell(point.standard_error).cell(join(point.features, ";"));
    csv.cells(values);
    if (point.cost) csv.cell(*point.cost);
    csv.row(point.estimate, point.estimate_error, point.validation_error, point.test_error, point.chosen ? 1 : 0,
            front_model_name(point));
  }
  return csv.text();
}

std::string stability_csv(const std::vector<Named>& stability) {
  data::CsvWriter csv;
  csv.row("feature", "frequency");
  for (const Named& feature : stability) csv.row(feature.name, feature.value);
  return csv.text();
}

Json point_json(const FrontPoint& point, const FitResult& result) {
  Json json{{"features", point.features},
            {"score", point.score},
            {"standard_error", point.standard_error},
            {"estimate", point.estimate},
            {"estimate_error", point.estimate_error},
            {error_key("validation", result), point.validation_error},
            {error_key("test", result), point.test_error}};
  if (point.cost) json["feature_cost"] = *point.cost;
  return json;
}

}  // namespace

std::string front_model_name(const FrontPoint& point) {
  return fmt::format("front/model-{}{}.json", point.features.size(),
                     point.variant > 0 ? fmt::format("-{}", point.variant + 1) : "");
}

std::string reason_for_choice(const FitResult& result) {
  if (!result.payoff || !result.calibrated || !std::isfinite(result.payoff->subset.estimate)) {
    return "the first within one standard error of the best score in the search";
  }
  return result.payoff->kind == tune::Payoff::Kind::nothing_helps
             ? "a model that ignores its features, since none helps"
             : "the best trade-off in validation, on rows that the search never saw";
}

std::string feature_list(const std::vector<std::string>& kept, const FitResult& result, std::size_t most) {
  constexpr std::size_t shortest_band = 5;
  const std::vector<data::Feature>& all = result.dataset->schema.features;
  std::vector<std::string> parts;
  auto place = all.begin();
  for (auto first = kept.begin(); first != kept.end();) {
    place = std::ranges::find(place, all.end(), *first, &data::Feature::name);
    const auto end = std::ranges::mismatch(first, kept.end(), place, all.end(), {}, {}, &data::Feature::name).in1;
    const bool is_band = kept.size() > std::min<std::size_t>(most, 10) && end - first >= std::ptrdiff_t{shortest_band};
    parts.push_back(is_band ? fmt::format("{} to {}", *first, end[-1]) : *first);
    first = is_band ? end : first + 1;
  }
  return first_few(parts, most);
}

void add_selection(Report& report, const FitResult& result) {
  if (!result.stability.empty())
    report.files.push_back({"stability.csv", [&] { return stability_csv(result.stability); }});
  if (const auto& payoff = result.payoff; payoff && payoff->kind != tune::Payoff::Kind::nothing_helps &&
                                          std::isfinite(payoff->subset.validation_error) &&
                                          payoff->subset.features.size() < payoff->all_features.features.size()) {
    report.verdict.push_back(comparison_with_all(result));
  }
  if (result.front.empty()) return;
  // The front comes first, so that a terminal shows the errors next to the verdict.
  report.blocks.insert(report.blocks.begin(), front_table(result));
  report.files.push_back({"front.csv", [&] { return front_csv(result); }});
  for (const FrontPoint& point : result.front) report.files.push_back(model_file(front_model_name(point), point.model));
}

void add_selection(Json& document, const FitResult& result) {
  for (const FrontPoint& point : result.front) {
    Json& listed = document["front"].emplace_back(point_json(point, result));
    listed["chosen"] = point.chosen;
    listed["model"] = front_model_name(point);
  }
  if (result.payoff) {
    document["selection"] = {{"outcome", name_of(result.payoff->kind)},
                             {"subset", point_json(result.payoff->subset, result)},
                             {"all_features", point_json(result.payoff->all_features, result)}};
  }
  if (!result.stability.empty()) document["stability"] = named_json(result.stability);
}

}  // namespace flockfit::report
