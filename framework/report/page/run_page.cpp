#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "report/page.hpp"
#include "report/page/error_charts.hpp"
#include "report/page/search_charts.hpp"
#include "report/result_csv.hpp"
#include "report/verdict.hpp"

namespace flockfit::report {
namespace {

std::vector<Fact> run_highlights(const FitResult& result) {
  const bool tested = result.dataset->test.size() > 0;
  std::vector<Fact> figures = tested ? key_figures("Test", result.test) : key_figures("Validation", result.held_out);
  const model::Intervals& intervals = result.model.intervals;
  if (intervals.reach(model::usual_level)) {
    figures.push_back({percent(model::usual_level) + (intervals.growth.size() > 1 ? " interval, step 1" : " interval"),
                       "± " + figure(intervals.half_width(model::usual_level))});
  }
  return figures;
}

Timeline test_timeline(const FitResult& result) {
  const data::Samples& test = result.dataset->test;
  Timeline timeline{.axis = {"Test row, in time order", AxisKind::whole}};
  if (result.dataset->schema.is_series()) {
    timeline = {time_axis(result.dataset->schema), test.times, test.origins, test.steps};
  } else {
    for (std::size_t row = 1; row <= test.size(); ++row) timeline.times.push_back(static_cast<double>(row));
  }
  // A refitted model's intervals have seen these rows.
  if (result.refitted) return timeline;
  const model::Intervals& intervals = result.model.intervals;
  for (std::size_t row = 0; row < test.size(); ++row) {
    const std::size_t step = test.steps.empty() ? 1 : test.steps[row];
    timeline.half_widths.push_back(
        intervals.reach(model::usual_level, step) ? intervals.half_width(model::usual_level, step) : std::nan(""));
  }
  return timeline;
}

void add_accuracy(Document& document, const FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  const std::string& target = dataset.schema.target;
  const std::string kind = dataset.schema.is_series() ? " forecasts" : " rows";
  const Outcomes train{"Training" + kind, dataset.train.actual(), result.train_predicted};
  const Outcomes test{"Test" + kind, dataset.test.actual(), result.test_predicted};
  if (dataset.ordered) add_forecast_charts(document, target, test, test_timeline(result));
  document.table("Errors", error_table(result),
                 "Validation chose the model, and so flatters it. Test rows have no part in any choice.");
  dataset.test.size() > 0 ? add_error_charts(document, target, test, train)
                          : add_error_charts(document, target, train, {});
}

Chart share_chart(const std::string& title, const std::string& label, std::string caption, std::vector<Named> shares) {
  constexpr std::size_t most_bars = 25;
  std::ranges::stable_sort(shares, std::greater{}, &Named::value);
  if (shares.size() > most_bars) {
    caption += fmt::format(" Shown are the first {} of {}; result.json has them all.", most_bars, shares.size());
    shares.resize(most_bars);
  }
  Chart chart{.title = title, .caption = caption, .x = {label}, .traces = {{label, Style::bars}}};
  for (const Named& share : shares) {
    chart.traces[0].add(100 * share.value, static_cast<double>(chart.y.categories.size()));
    chart.y.categories.push_back(share.name);
  }
  return chart;
}

Chart front_chart(const FitResult& result) {
  Trace front{"Front", Style::path};
  Trace chosen{"Chosen", Style::ring, 1};
  for (const FrontPoint& point : result.front) {
    const auto count = static_cast<double>(point.features.size());
    front.add(count, point.score);
    front.more["standard error"].push_back(point.standard_error);
    front.more["test RMSE"].push_back(point.test_rmse);
    front.details.push_back(fmt::format("{}: {}\n{} {}, test RMSE {}, saved as {}",
                                        counted(point.features.size(), "feature"), first_few(point.features, 200),
                                        result.search.objective, figure(point.score), figure(point.test_rmse),
                                        front_model_file(point)));
    if (point.chosen) chosen.add(count, point.score);
  }
  return {.title = "Pareto front",
          .caption =
              "Click a point to see its features. The chosen one is the smallest within one standard error of "
              "the best, by validation alone.",
          .x = {"Features", AxisKind::whole},
          .y = {result.search.objective, fitting_kind(front.y)},
          .traces = {front, chosen}};
}

void add_features(Document& document, const FitResult& result) {
  document.chart(front_chart(result));
  Chart stability = share_chart("How often each feature is chosen", "Share of searches (%)",
                                "Over independent searches on the same rows.", result.stability);
  stability.x.high = 100;
  document.chart(stability);
  document.chart(share_chart("Feature importance", "Share of importance (%)",
                             "How much the prediction changes when a row takes that feature from another row.",
                             result.importance));
}

void add_parameters(Document& document, const std::string& title, const std::vector<Named>& parameters) {
  constexpr std::size_t most_rows = 500;
  TextTable table{{{"Name", "Value"}}};
  for (const Named& parameter : std::span(parameters).first(std::min(parameters.size(), most_rows))) {
    table.rows.push_back({parameter.name, fmt::format("{:.6g}", parameter.value)});
  }
  document.table(title, table, parameters.size() > most_rows ? "The rest are in result.json." : "");
}

Chart problem_front_chart(const ProblemResult& result) {
  constexpr std::size_t most_front_points = 2000;
  Trace front{"Front", Style::points};
  for (const std::size_t index : evenly_spaced(result.front.values().size(), most_front_points)) {
    front.add(result.front.values()[index].at(0), result.front.values()[index].at(1));
    std::vector<std::string> coordinates;
    for (const double value : result.front.items()[index]) coordinates.push_back(figure(value));
    front.details.push_back("At " + first_few(coordinates, 30));
  }
  return {.title = "Pareto front",
          .caption = "The first two objectives. Click a point to see its coordinates; front.csv has them all.",
          .x = {"f1"},
          .y = {"f2"},
          .traces = {front}};
}

}  // namespace

std::string page(const FitResult& result) {
  Document document("Model for", result.dataset->schema.target);
  const Verdict verdict = judge(result);
  document.verdict(std::array{verdict.text}, verdict.useful);
  document.warnings(result.warnings);
  document.highlights(run_highlights(result));
  document.section("Accuracy");
  add_accuracy(document, result);
  document.section("Search");
  add_search_charts(document, result.search);
  document.section("Features");
  add_features(document, result);
  document.section("Model");
  std::vector<Fact> about = facts(result);
  if (const std::string formula = result.model.formula(); !formula.empty()) about.push_back({"Formula", formula});
  document.facts("How it was made", about);
  add_parameters(document, "Parameters", result.search.parameters);
  document.list("Notes on the data", result.notes);
  return document.html();
}

std::string page(const ProblemResult& result) {
  Document document("Search on", result.problem);
  const std::string found = result.front.items().empty()
                                ? "the best value is " + figure(result.search.score)
                                : "the front has " + counted(result.front.items().size(), "undominated point");
  document.verdict(
      std::array{fmt::format("After {} by {}, {}.", counted(result.search.evaluations.list.size(), "evaluation"),
                             result.search.optimizer, found)});
  document.warnings(result.warnings);
  document.section("Search");
  document.chart(problem_front_chart(result));
  // With several objectives, the course of the first alone says little.
  if (result.front.items().empty()) add_search_charts(document, result.search);
  document.section("Result");
  document.facts("How it was found", facts(result));
  if (result.front.items().empty()) add_parameters(document, "Best point", result.search.parameters);
  return document.html();
}

}  // namespace flockfit::report
