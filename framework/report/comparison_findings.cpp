#include "report/comparison_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/text_table.hpp"
#include "report/verdict.hpp"

namespace flockfit::report {
namespace {

std::string stability_finding(const Contender& contender) {
  const Spread& score = contender.score;
  if (contender.stable && (score.deviation == 0 || score.deviation >= 0.05 * std::abs(score.mean)))
    return fmt::format("{} is stable across seeds: every repeat has the same score, to within rounding.",
                       contender.title);
  return fmt::format("{} is {} across seeds: the standard deviation of its score is {:.2f}% of the mean{}",
                     contender.title, contender.stable ? "stable" : "not stable",
                     100 * score.deviation / std::abs(score.mean),
                     contender.stable ? " (the limit is 5%)." : " (the limit is 5%). More evaluations may help.");
}

void add_ranking_findings(const Comparison& comparison, Notes& findings) {
  const auto& contenders = comparison.contenders;
  const std::size_t leader = std::ranges::min_element(contenders, {}, &Contender::mean_rank) - contenders.begin();
  findings.push_back(
      fmt::format("{} has the best mean rank, {:.2f}.", contenders[leader].title, contenders[leader].mean_rank));

  std::vector<std::string> beaten;
  std::vector<std::string> barely_beaten;
  std::vector<std::string> unbeaten;
  for (const PairTest& pair : comparison.pairs) {
    if (pair.a != leader && pair.b != leader) continue;
    const Contender& rival = contenders[pair.a + pair.b - leader];
    (pair.winner == leader ? beaten : unbeaten).push_back(rival.title);
    const double gain = rival.score.mean - contenders[leader].score.mean;
    if (pair.winner == leader && gain < 0.001 * std::abs(rival.score.mean)) barely_beaten.push_back(rival.title);
  }
  if (!beaten.empty()) {
    findings.push_back(
        fmt::format("It scores lower than {} (Wilcoxon with Holm's correction, p < 0.05).", join(beaten, ", ")));
  }
  if (!barely_beaten.empty()) {
    findings.push_back(fmt::format("But its mean gain over {} is under 0.1%.", join(barely_beaten, ", ")));
  }
  if (!unbeaten.empty())
    findings.push_back(fmt::format("The tests do not show it to be better than {}.", join(unbeaten, ", ")));
}

/// Even a clean sweep has p = 2 / 2^repeats, which Holm's correction multiplies by the number of pairs.
void add_power_finding(const Comparison& comparison, Notes& findings) {
  const auto needed = static_cast<std::size_t>(std::log2(40 * static_cast<double>(comparison.pairs.size()))) + 1;
  const std::size_t repeats = comparison.contenders.front().repeats.size();
  if (repeats >= needed) return;
  findings.push_back(
      fmt::format("{} repeats are too few for these tests: set compare.repeats to at least {}.", repeats, needed));
}

/// A difference in the validation score can be significant and still not matter.
void add_test_finding(const Comparison& comparison, Notes& findings) {
  std::vector<double> errors;
  for (const Contender& contender : comparison.contenders) {
    if (contender.test) errors.push_back(contender.test->rmse);
  }
  if (errors.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(errors);
  std::string sentence = figure(lowest) == figure(highest)
                             ? fmt::format("The mean test RMSE is {}", figure(lowest))
                             : fmt::format("The mean test RMSE runs from {} to {}", figure(lowest), figure(highest));
  if (const Baseline* rival = strongest(comparison.baselines)) {
    sentence +=
        fmt::format(", against {} for {}, the strongest baseline", figure(rival->test.rmse), baseline_title(*rival));
  }
  findings.push_back(sentence + ".");
}

}  // namespace

Notes findings_of(const Comparison& comparison) {
  Notes findings;
  if (comparison.contenders.front().repeats.size() == 1) {
    findings.emplace_back("One repeat says nothing about chance.");
  } else if (comparison.contenders.size() == 1) {
    findings.push_back(stability_finding(comparison.contenders.front()));
  } else {
    add_ranking_findings(comparison, findings);
    add_power_finding(comparison, findings);
  }
  add_test_finding(comparison, findings);
  return findings;
}

}  // namespace flockfit::report
