#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "io/table/csv_writer.hpp"
#include "report/charts/result_charts.hpp"
#include "report/result_json.hpp"

namespace flockfit::report {
namespace {

/// Six digits, because good optimizers often differ only in the fifth.
std::string score_cell(double score) {
  return std::isfinite(score) ? fmt::format("{:.6g}", score) : "-";
}

std::string rough_cell(double number) {
  return std::abs(number) < 1000 ? fmt::format("{:.3g}", number) : figure(number);
}

void add_test_cells(std::vector<std::string>& row, const std::optional<model::Errors>& test) {
  if (test) row.insert(row.end(), {figure(test->rmse), figure(test->mae), figure(test->r2)});
}

Table score_table(const Comparison& comparison) {
  const std::size_t repeats = comparison.contenders.front().repeats.size();
  const bool ranked = comparison.contenders.size() > 1;
  std::vector<std::string> heading{"optimizer", "mean", "sd", "median", "best"};
  if (comparison.contenders.front().test) heading.insert(heading.end(), {"test RMSE", "MAE", "R²"});
  heading.insert(heading.end(), {"seconds", "within 0.1%", "after"});
  if (ranked) heading.emplace_back("rank");

  TextTable table{{heading}};
  for (const Contender& contender : comparison.contenders) {
    const Spread& score = contender.score;
    std::vector<std::string> row{contender.title, score_cell(score.mean), rough_cell(score.deviation),
                                 score_cell(score.median), score_cell(score.best)};
    add_test_cells(row, contender.test);
    row.insert(row.end(), {rough_cell(contender.seconds), std::to_string(contender.reached),
                           contender.reached_after ? fmt::format("{:.0f}", *contender.reached_after) : "-"});
    if (ranked) row.push_back(fmt::format("{:.2f}", contender.mean_rank));
    table.rows.push_back(std::move(row));
  }
  const auto add_reference = [&](std::vector<std::string> row, const std::optional<model::Errors>& test) {
    add_test_cells(row, test);
    row.resize(heading.size(), "-");
    table.rows.push_back(std::move(row));
  };
  if (const Baseline* rival = strongest(comparison.baselines)) {
    add_reference({baseline_title(*rival), "-", "-", "-", "-"}, rival->test);
  }
  if (comparison.untuned) {
    const std::string score = score_cell(comparison.untuned->score);
    add_reference({"untuned LS-SVM", score, "-", score, score}, comparison.untuned->test);
  }
  return {"Figures", table,
          fmt::format("{} on {}: {} of {}.\nWithin 0.1%: repeats that came so near the best score of all. After: the "
                      "median evaluations that they needed.",
                      comparison.untuned ? "Validation " + comparison.objective : "Best " + comparison.objective,
                      comparison.subject, counted(repeats, "repeat"), counted(comparison.evaluations, "evaluation"))};
}

Table pair_table(const Comparison& comparison) {
  const auto title = [&](std::size_t index) { return comparison.contenders[index].title; };
  TextTable table{{{"a", "b", "a wins", "b wins", "t-test", "Wilcoxon", "Holm", "better"}}};
  for (const PairTest& pair : comparison.pairs) {
    table.rows.push_back({title(pair.a), title(pair.b), std::to_string(pair.wins), std::to_string(pair.losses),
                          rough_cell(pair.t_p), rough_cell(pair.wilcoxon_p), rough_cell(pair.holm_p),
                          pair.winner ? title(*pair.winner) : "-"});
  }
  std::string caption = "Two-sided p-values, paired by repeat. Holm corrects Wilcoxon's for the number of pairs.";
  if (comparison.friedman_p)
    caption += fmt::format("\nFriedman's test of all optimizers: p = {:.3g}.", *comparison.friedman_p);
  return {"Each pair of optimizers", table, caption};
}

std::string runs_csv(const Comparison& comparison) {
  data::CsvWriter csv;
  csv.cells(std::vector<std::string>{"optimizer", "repeat", "seed", "evaluations", "score", "test_rmse", "seconds"});
  csv.cells(comparison.parameters).end_row();
  for (const Contender& contender : comparison.contenders) {
    std::size_t number = 0;
    for (const Repeat& repeat : contender.repeats) {
      csv.cell(contender.name).cell(++number).cell(repeat.seed).cell(repeat.evaluations).cell(repeat.score);
      csv.cell(repeat.test ? repeat.test->rmse : std::nan("")).cell(repeat.seconds).cells(repeat.parameters).end_row();
    }
  }
  return csv.text();
}

template <class Value>
Json value_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json contender_json(const Contender& contender) {
  const Spread& score = contender.score;
  return {{"name", contender.name},
          {"title", contender.title},
          {"mean", score.mean},
          {"sd", score.deviation},
          {"median", score.median},
          {"best", score.best},
          {"worst", score.worst},
          {"test", errors_json(contender.test)},
          {"seconds", contender.seconds},
          {"reached", contender.reached},
          {"reached_after", value_or_null(contender.reached_after)},
          {"mean_rank", contender.mean_rank},
          {"stable", contender.stable}};
}

Json comparison_json(const Comparison& comparison, const Notes& findings) {
  const auto name = [&](std::size_t index) { return Json(comparison.contenders[index].name); };
  Json optimizers = Json::array();
  for (const Contender& contender : comparison.contenders) optimizers.push_back(contender_json(contender));
  Json pairs = Json::array();
  for (const PairTest& pair : comparison.pairs) {
    pairs.push_back({{"a", name(pair.a)},
                     {"b", name(pair.b)},
                     {"t_p", pair.t_p},
                     {"wilcoxon_p", pair.wilcoxon_p},
                     {"holm_p", pair.holm_p},
                     {"a_wins", pair.wins},
                     {"b_wins", pair.losses},
                     {"better", pair.winner ? name(*pair.winner) : Json()}});
  }
  const auto& untuned = comparison.untuned;
  Json document{{"subject", comparison.subject},
                {"objective", comparison.objective},
                {"repeats", comparison.contenders.front().repeats.size()},
                {"evaluations", comparison.evaluations},
                {"optimizers", optimizers},
                {"untuned", untuned ? Json{{"score", untuned->score}, {"test", errors_json(untuned->test)}} : Json()},
                {"friedman_p", value_or_null(comparison.friedman_p)},
                {"pairs", pairs},
                {"findings", findings},
                {"warnings", comparison.warnings},
                {"seconds", comparison.seconds}};
  add_baselines(document, comparison.baselines);
  return document;
}

}  // namespace

Report report_of(const Comparison& comparison) {
  const Notes findings = judge(comparison);
  Report report{.kind = "Optimizers on",
                .subject = comparison.subject,
                .verdict = findings,
                .warnings = comparison.warnings,
                .blocks = {Heading{"Scores"}, [&] { return score_charts(comparison); }, score_table(comparison)},
                .document_name = "comparison.json",
                .document = [&comparison, findings] { return comparison_json(comparison, findings); }};
  if (!comparison.pairs.empty()) report.blocks.insert(report.blocks.end(), {Heading{"Tests"}, pair_table(comparison)});
  report.files = {{"runs.csv", [&] { return runs_csv(comparison); }},
                  {"comparison.md", [text = markdown(report)] { return text; }},
                  {"comparison.tex", [text = latex(report)] { return text; }}};
  return report;
}

}  // namespace flockfit::report
