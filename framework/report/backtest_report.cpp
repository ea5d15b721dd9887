#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/installation.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "report/charts/result_charts.hpp"
#include "report/parts.hpp"
#include "report/result_json.hpp"

namespace flockfit::report {
namespace {

constexpr const char* split_reason =
    "Rows are split in time order, and each forecast knows only earlier rows (data.test_fraction moves the start).";

std::size_t backtest_evaluations(const BacktestResult& result) {
  std::size_t count = 0;
  for (const Retuning& retuning : result.retunings) count += retuning.search.evaluations.list.size();
  return count;
}

std::vector<Fact> backtest_facts(const BacktestResult& result) {
  const data::Schema& schema = result.model.schema;
  const Retuning& latest = result.retunings.back();
  const std::size_t searches = result.retunings.size();
  std::vector<Fact> all{
      {"Backtest",
       fmt::format("{} from {} to {}; {} up to {} ahead, from a window of {}", schema.target,
                   schema.time_text(result.forecasts.times.front()), schema.time_text(result.forecasts.times.back()),
                   counted(result.forecasts.size(), "forecast"), counted(result.by_step.size(), "step"),
                   counted(result.window, "row"))},
      {"Split", split_reason},
      {"Search", fmt::format("{}, {}; {} in {:.2f} s", latest.search.optimizer,
                             searches == 1 ? "once" : counted(searches, "time"),
                             counted(backtest_evaluations(result), "evaluation"), result.seconds)},
      {"Last model",
       fmt::format("{} on {}s; {}", latest.kernel, latest.form, parameter_text(latest.search.parameters))}};
  if (result.by_step.size() > 1) {
    all.push_back({"By step", fmt::format("RMSE {} at the first, {} at the last", figure(result.by_step.front().rmse),
                                          figure(result.by_step.back().rmse))});
  }
  if (std::isfinite(result.coverage)) {
    all.push_back({"Intervals", fmt::format("the {} intervals held {} of the values", percent(result.level),
                                            percent(result.coverage))});
  }
  return all;
}

std::vector<Fact> backtest_highlights(const BacktestResult& result) {
  std::vector<Fact> figures = error_highlights("Test", result.test);
  if (std::isfinite(result.coverage)) {
    figures.push_back({fmt::format("Inside the {} interval", percent(result.level)), percent(result.coverage)});
  }
  return figures;
}

Table retuning_table(const BacktestResult& result) {
  TextTable table{{{"Window ends", "Kernel", "Form", "Parameters", result.retunings.front().search.objective}}};
  for (const std::size_t index : evenly_spaced(result.retunings.size(), 200)) {
    const Retuning& retuning = result.retunings[index];
    table.rows.push_back({result.model.schema.time_text(retuning.origin), retuning.kernel, retuning.form,
                          parameter_text(retuning.search.parameters), figure(retuning.search.score)});
  }
  return {.title = "Searches", .cells = table, .shown = Shown::on_page};
}

std::string forecasts_csv(const BacktestResult& result) {
  return predictions_csv(result.model, {{"test", result.forecasts, result.bounded.predicted, {}, result.bounded}});
}

Json retuning_json(const Retuning& retuning, const data::Schema& schema) {
  return {{"origin", schema.time_text(retuning.origin)},
          {"kernel", retuning.kernel},
          {"form", retuning.form},
          {"parameters", named_json(retuning.search.parameters)},
          {"score", retuning.search.score}};
}

Json backtest_json(const BacktestResult& result, const Verdict& verdict) {
  const data::Schema& schema = result.model.schema;
  Json document{{"version", version()}, {"verdict", verdict.text}};
  document["data"] = data_json(schema, result.rows, result.train_rows, result.test_rows, true,
                               {data::SplitKind::ordered, split_reason});
  document["window"] = result.window;
  document["best"] = retuning_json(result.retunings.back(), schema);
  document["best"].erase("origin");
  document["best"]["features"] = schema.feature_names();
  for (const Retuning& retuning : result.retunings) document["searches"].push_back(retuning_json(retuning, schema));
  document["evaluations"] = backtest_evaluations(result);
  document["stopped_by"] = name_of(result.retunings.back().search.stopped_by);
  document["test"] = errors_json(result.test);
  for (const model::Errors& errors : result.by_step) document["by_step"].push_back(errors_json(errors));
  document["interval"] = {{"level", result.level}, {"coverage", result.coverage}};
  add_baselines(document, result.baselines);
  add_remarks(document, result.notes, result.warnings, verdict);
  document["seconds"] = result.seconds;
  return document;
}

}  // namespace

Report report_of(const BacktestResult& result) {
  const Verdict verdict = judge(result.test, result.baselines, result.test_rows);
  const SearchResult& latest = result.retunings.back().search;
  return {.kind = "Backtest of",
          .subject = result.model.schema.target,
          .verdict = {verdict.text},
          .useful = verdict.useful,
          .trails_baseline = verdict.trails_baseline,
          .warnings = result.warnings,
          .highlights = backtest_highlights(result),
          .blocks = {
              Heading{"Accuracy"},
              [&] { return forecast_charts(result); },
              Table{.title = "Errors",
                    .cells = test_table(result.test, result.baselines),
                    .hint = "Each forecast used only the values up to its origin."},
              [&] { return error_charts(result); },
              Heading{"Model"},
              FactList{"How it was made", backtest_facts(result)},
              retuning_table(result),
              NoteList{"Notes on the data", result.notes},
              Heading{"The latest search"},
              [&] { return search_charts(latest); },
          },
          .document = [&result, verdict] { return backtest_json(result, verdict); },
          .files = {model_file("model.json", result.model),
                    {"predictions.csv", [&] { return forecasts_csv(result); }},
                    evaluations_file(latest.evaluations)}};
}

}  // namespace flockfit::report
