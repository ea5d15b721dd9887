#include "report/comparison_tables.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "report/verdict.hpp"

namespace flockfit::report {
namespace {

/// Good optimizers often differ in the fifth digit.
std::string score_cell(double score) {
  return std::isfinite(score) ? fmt::format("{:.6g}", score) : "-";
}

std::string rough_cell(double number) {
  return std::abs(number) < 1000 ? fmt::format("{:.3g}", number) : figure(number);
}

void add_test_cells(std::vector<std::string>& row, const std::optional<model::Errors>& test) {
  if (test) row.insert(row.end(), {figure(test->rmse), figure(test->mae), figure(test->r2)});
}

CaptionedTable score_table(const Comparison& comparison) {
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
  if (const Baseline* rival = strongest(comparison.baselines)) {
    add_test_cells(table.rows.emplace_back(std::vector<std::string>{baseline_title(*rival), "-", "-", "-", "-"}),
                   rival->test);
    table.rows.back().resize(heading.size(), "-");
  }
  if (comparison.untuned) {
    const std::string score = score_cell(comparison.untuned->score);
    add_test_cells(table.rows.emplace_back(std::vector<std::string>{"untuned LS-SVM", score, "-", score, score}),
                   comparison.untuned->test);
    table.rows.back().resize(heading.size(), "-");
  }
  return {fmt::format("{} on {}: {} of {}.\nWithin 0.1%: repeats that came so near the best score of all. After: the "
                      "median evaluations that they needed.",
                      comparison.untuned ? "Validation " + comparison.objective : "Best " + comparison.objective,
                      comparison.subject, counted(repeats, "repeat"), counted(comparison.evaluations, "evaluation")),
          table};
}

CaptionedTable pair_table(const Comparison& comparison) {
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
  return {caption, table};
}

}  // namespace

std::vector<CaptionedTable> tables_of(const Comparison& comparison) {
  std::vector<CaptionedTable> tables{score_table(comparison)};
  if (!comparison.pairs.empty()) tables.push_back(pair_table(comparison));
  return tables;
}

std::string summary(const Comparison& comparison) {
  std::string text;
  for (const auto& [caption, table] : tables_of(comparison)) text += fmt::format("{}\n\n{}\n", caption, table.text());
  return text + join(comparison.findings, "\n") + '\n';
}

}  // namespace flockfit::report
