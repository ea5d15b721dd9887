#include "report/backtest_files.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/installation.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "io/table/csv_writer.hpp"
#include "model/file/model_file.hpp"
#include "report/json_text.hpp"
#include "report/page.hpp"
#include "report/result_csv.hpp"
#include "report/result_json.hpp"
#include "report/verdict.hpp"

namespace flockfit::report {
namespace {

constexpr const char* split_reason =
    "Rows are split in time order, and each forecast knows only earlier rows (data.test_fraction moves the start).";

std::size_t backtest_evaluations(const BacktestResult& result) {
  std::size_t count = 0;
  for (const Retuning& retuning : result.retunings) count += retuning.search.evaluations.list.size();
  return count;
}

std::string forecasts_csv(const BacktestResult& result) {
  const data::Samples& forecasts = result.forecasts;
  const data::Schema& schema = result.model.schema;
  const Vector actual = forecasts.actual();
  return "row,part,fold,actual,predicted,time,origin,step,lower,upper\n" +
         data::csv_rows(forecasts.size(), [&](data::CsvWriter& csv, std::size_t row) {
           const double predicted = result.predicted[row];
           csv.cell(forecasts.rows[row]).cell("test").cell("").cell(actual[row]).cell(predicted);
           csv.cell(schema.time_text(forecasts.times[row])).cell(schema.time_text(forecasts.origins[row]));
           csv.row(forecasts.steps[row], predicted - result.half_widths[row], predicted + result.half_widths[row]);
         });
}

Json retuning_json(const Retuning& retuning, const data::Schema& schema) {
  return {{"origin", schema.time_text(retuning.origin)},
          {"kernel", retuning.kernel},
          {"form", retuning.form},
          {"parameters", named_json(retuning.search.parameters)},
          {"score", retuning.search.score}};
}

std::string backtest_json(const BacktestResult& result) {
  const data::Schema& schema = result.model.schema;
  const Verdict verdict = judge(result.test, result.baselines, result.test_rows);
  Json document{{"version", version()}, {"verdict", verdict.text}};
  document["data"] = {
      {"rows", result.rows},         {"train_rows", result.train_rows},    {"test_rows", result.test_rows},
      {"target", schema.target},     {"features", schema.feature_names()}, {"split", "ordered"},
      {"split_reason", split_reason}};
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
  document["notes"] = result.notes;
  document["warnings"] = result.warnings;
  if (!verdict.useful) document["warnings"].push_back(verdict.text);
  document["seconds"] = result.seconds;
  return json_text(document);
}

}  // namespace

std::vector<Fact> facts(const BacktestResult& result) {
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

void write_files(const std::filesystem::path& folder, const BacktestResult& result) {
  write_file(folder / "report.html", page(result));
  write_file(folder / "model.json", model::to_text(result.model));
  write_file(folder / "predictions.csv", forecasts_csv(result));
  write_evaluations_csv(folder, result.retunings.back().search.evaluations);
  write_file(folder / "result.json", backtest_json(result));
}

}  // namespace flockfit::report
