#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "report/charts/result_charts.hpp"
#include "report/comparison_parts.hpp"
#include "report/parts.hpp"
#include "report/verdict.hpp"

namespace flockfit::report {
namespace {

/// Six digits, because good optimizers often differ only in the fifth.
std::string score_cell(double score) {
  return std::isfinite(score) ? fmt::format("{:.6g}", score) : "-";
}

void add_test_cells(std::vector<std::string>& row, const std::optional<model::Errors>& test, double deviation) {
  if (!test) return;
  if (const auto& classes = test->classes) {
    row.insert(row.end(), {fine_percent(test->headline()), fine_percent(deviation), figure(classes->log_loss),
                           figure(classes->auc)});
  } else {
    row.insert(row.end(), {figure(test->rmse), rough_cell(deviation), figure(test->mae), figure(test->r2)});
  }
}

Table score_table(const Comparison& comparison) {
  const std::size_t repeats = comparison.contenders.front().repeats.size();
  const bool ranked = comparison.contenders.size() > 1;
  std::vector<std::string> heading{"optimizer", "mean", "sd", "median", "best"};
  const bool has_errors = comparison.optimum.value_or(0) != 0;
  if (has_errors) heading.emplace_back("mean error");
  if (comparison.constraints > 0) heading.emplace_back("feasible");
  if (comparison.contenders.front().test) {
    heading.insert(heading.end(), {"test " + headline_name(comparison.has_classes), "sd",
                                   comparison.has_classes ? "log loss" : "MAE", comparison.has_classes ? "AUC" : "R²"});
  }
  heading.insert(heading.end(), {"seconds", "within 0.1%", "after"});
  if (ranked) heading.emplace_back("rank");

  TextTable table{{heading}};
  for (const Contender& contender : comparison.contenders) {
    const Spread& score = contender.score;
    std::vector<std::string> row{contender.title, score_cell(score.mean), rough_cell(score.deviation),
                                 score_cell(score.median), score_cell(score.best)};
    if (has_errors) row.push_back(rough_cell(experiments::error_of(score.mean, *comparison.optimum)));
    if (comparison.constraints > 0) row.push_back(std::to_string(contender.feasible));
    add_test_cells(row, contender.test, contender.test_deviation);
    row.insert(row.end(), {rough_cell(contender.seconds), std::to_string(contender.reached),
                           contender.reached_after ? fmt::format("{:.0f}", *contender.reached_after) : "-"});
    if (ranked) row.push_back(fmt::format("{:.2f}", contender.mean_rank));
    if (ranked && is_best(comparison, contender)) table.bold.emplace(table.rows.size(), 1);
    table.rows.push_back(std::move(row));
  }
  const auto add_reference = [&](std::vector<std::string> row, const std::optional<model::Errors>& test) {
    add_test_cells(row, test, std::nan(""));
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
  table.key_columns = 2;
  for (const PairTest& pair : comparison.pairs) {
    table.rows.push_back({title(pair.a), title(pair.b), std::to_string(pair.wins), std::to_string(pair.losses),
                          rough_cell(pair.t_p), rough_cell(pair.wilcoxon_p), rough_cell(pair.holm_p),
                          pair.winner ? title(*pair.winner) : "-"});
  }
  const std::string caption = "Two-sided p-values, paired by repeat. Holm corrects Wilcoxon's for the number of pairs.";
  return {"Each pair of optimizers", table, caption + friedman_line(comparison.friedman_p)};
}

Table control_table(const Comparison& comparison) {
  TextTable table{{{"optimizer", "p", "A", "sign"}}};
  for (const Contender& contender : comparison.contenders) {
    if (const auto& test = contender.against_control) {
      table.rows.push_back(
          {contender.title, rough_cell(test->p), fmt::format("{:.2f}", test->effect), sign_against_control(contender)});
    }
  }
  return {.title = "Against the control",
          .cells = table,
          .caption = sign_legend(comparison) + " A is the chance that a repeat beats one of the control's.",
          .shown = Shown::in_files};
}

}  // namespace

Report report_of(const Comparison& comparison) {
  const bool lacks_scores = std::ranges::max(comparison.contenders, {}, &Contender::feasible).feasible == 0;
  const Notes findings = lacks_scores ? Notes{"No repeat found a feasible point."} : judge(comparison);
  Report report{.kind = "Optimizers on",
                .subject = comparison.subject,
                .verdict = findings,
                .useful = !lacks_scores,
                .warnings = comparison.warnings,
                .blocks = {Heading{"Scores"}, [&] { return score_charts(comparison, false); }, score_table(comparison)},
                .document_name = "comparison.json",
                .document = [&comparison, findings] {
                  Json document = comparison_json(comparison);
                  document["findings"] = findings;
                  document["seconds"] = comparison.seconds;
                  return document;
                }};
  if (!comparison.pairs.empty())
    report.blocks.insert(report.blocks.end(), {Heading{"Tests"}, pair_table(comparison), control_table(comparison)});
  add_comparison_files(report, {&comparison, 1});
  return report;
}

}  // namespace flockfit::report
