#include <fmt/format.h>

#include <array>
#include <cmath>

#include "report/backtest_files.hpp"
#include "report/page.hpp"
#include "report/page/error_charts.hpp"
#include "report/page/search_charts.hpp"
#include "report/verdict.hpp"

namespace flockfit::report {
namespace {

std::vector<Chart::Mark> retuning_marks(const BacktestResult& result) {
  constexpr std::size_t most = 30;
  std::vector<Chart::Mark> marks;
  if (result.retunings.size() > most) return marks;
  for (std::size_t index = 1; index < result.retunings.size(); ++index) {
    marks.push_back({"new search", result.retunings[index].origin});
  }
  return marks;
}

TextTable retuning_table(const BacktestResult& result) {
  TextTable table{{{"Window ends", "Kernel", "Form", "Parameters", result.retunings.front().search.objective}}};
  for (const std::size_t index : evenly_spaced(result.retunings.size(), 200)) {
    const Retuning& retuning = result.retunings[index];
    table.rows.push_back({result.model.schema.time_text(retuning.origin), retuning.kernel, retuning.form,
                          parameter_text(retuning.search.parameters), figure(retuning.search.score)});
  }
  return table;
}

}  // namespace

std::string page(const BacktestResult& result) {
  const data::Schema& schema = result.model.schema;
  const data::Samples& forecasts = result.forecasts;
  Document document("Backtest of", schema.target);
  const Verdict verdict = judge(result.test, result.baselines, result.test_rows);
  document.verdict(std::array{verdict.text}, verdict.useful);
  document.warnings(result.warnings);
  std::vector<Fact> figures = key_figures("Test", result.test);
  if (std::isfinite(result.coverage)) {
    figures.push_back({fmt::format("Inside the {} interval", percent(result.level)), percent(result.coverage)});
  }
  document.highlights(figures);

  document.section("Accuracy");
  const Outcomes outcomes{"Forecasts", forecasts.actual(), result.predicted};
  const Timeline timeline{time_axis(schema),
                          forecasts.times,
                          forecasts.origins,
                          forecasts.steps,
                          {result.half_widths.begin(), result.half_widths.end()}};
  add_forecast_charts(document, schema.target, outcomes, timeline, retuning_marks(result));
  document.table("Errors", test_table(result.test, result.baselines),
                 "Each forecast used only the values up to its origin.");
  add_error_charts(document, schema.target, outcomes, {});

  document.section("The latest search");
  add_search_charts(document, result.retunings.back().search);
  document.section("Model");
  document.facts("How it was made", facts(result));
  document.table("Searches", retuning_table(result));
  document.list("Notes on the data", result.notes);
  return document.html();
}

}  // namespace flockfit::report
