#include "report/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "base/text.hpp"
#include "report/parts.hpp"

namespace flockfit::report {
namespace {

using Kind = Baseline::Kind;

/// The baseline with the lowest error among the other kinds. The first wins a tie.
const Baseline* strongest_except(std::span<const Baseline> baselines, std::initializer_list<Kind> left_out) {
  const Baseline* best = nullptr;
  for (const Baseline& baseline : baselines) {
    if (!std::isfinite(baseline.test.headline()) || std::ranges::count(left_out, baseline.kind) > 0) continue;
    if (best == nullptr || baseline.test.headline() < best->test.headline()) best = &baseline;
  }
  return best;
}

/// Whether a model removes a significant share of a baseline's squared error. If the target is noise, that share times
/// the number of rows is at most chi-squared with one degree of freedom, which exceeds 4 with a probability under 5%.
/// A share under 1% is of no use even if it is significant.
bool beyond_chance(double share_removed, std::size_t rows) {
  return share_removed > std::max(0.01, 4 / (static_cast<double>(rows) + 4));
}

std::string error_text(const model::Errors& errors) {
  return headline_text(errors.headline(), errors.classes.has_value());
}

/// The share of the baseline's error that the model removes. It is 0 if it would print as 0%, or is not defined.
double gain_over(const Baseline& baseline, const model::Errors& errors) {
  const double gain = 1 - errors.headline() / baseline.test.headline();
  return std::abs(gain) >= 0.005 ? gain : 0;
}

std::string gain_text(double gain, const Baseline& baseline) {
  const std::string rival =
      fmt::format("that of {} ({}), the strongest baseline", baseline_title(baseline), error_text(baseline.test));
  if (gain == 0) return "about " + rival;
  if (std::isinf(gain)) return "above " + rival;
  if (gain >= 0.995) return "over 99% below " + rival;
  return fmt::format("{} {} {}", percent(std::abs(gain)), gain > 0 ? "below" : "above", rival);
}

/// Judges errors that have no baselines to compare with. R2 is the share of the mean's squared error that a model
/// removes. For classes it is that of the probabilities, which is the Brier skill score.
Verdict judge_by_r2(const model::Errors& errors, std::size_t rows, std::string_view source) {
  if (!std::isfinite(errors.rmse)) {
    return {true, "There are no test rows and no validation error, so the model's accuracy is not known."};
  }
  const bool useful = !std::isfinite(errors.r2) || beyond_chance(errors.r2, rows);
  if (errors.classes) {
    return {useful, fmt::format("{}{}, the error rate is {} and the AUC is {}.",
                                useful ? "" : "The model is no better than the majority class. ", source,
                                error_text(errors), figure(errors.classes->auc))};
  }
  return {useful, fmt::format("{}{}, RMSE is {} and R² is {}.", useful ? "" : "The model is no better than the mean. ",
                              source, figure(errors.rmse), figure(errors.r2))};
}

std::string stability_finding(const Contender& contender) {
  const Spread& score = contender.score;
  if (contender.feasible < contender.repeats.size()) {
    return fmt::format("{} is not stable across seeds: only {} of its {} repeats found a feasible point.",
                       contender.title, contender.feasible, contender.repeats.size());
  }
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

/// An optimizer that wins every repeat has p = 2 / 2^repeats, which Holm's correction multiplies by the number of
/// pairs. So with too few repeats, no result can reach p < 0.05.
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
    if (contender.test) errors.push_back(contender.test->headline());
  }
  if (errors.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(errors);
  const bool classes = comparison.has_classes;
  const std::string low = headline_text(lowest, classes);
  const std::string high = headline_text(highest, classes);
  std::string sentence = fmt::format("The mean test {} {}", headline_name(classes),
                                     low == high ? "is " + low : fmt::format("runs from {} to {}", low, high));
  if (const Baseline* rival = strongest(comparison.baselines)) {
    sentence +=
        fmt::format(", against {} for {}, the strongest baseline", error_text(rival->test), baseline_title(*rival));
  }
  findings.push_back(sentence + ".");
}

}  // namespace

const Baseline* strongest(std::span<const Baseline> baselines) {
  return strongest_except(baselines, {Kind::untuned});
}

std::string baseline_title(const Baseline& baseline) {
  switch (baseline.kind) {
    case Kind::ridge:
      return baseline.test.classes ? "a linear classifier" : "ridge regression";
    case Kind::mean:
      return baseline.test.classes ? "the majority class" : "the mean";
    case Kind::naive:
      return "the naive forecast";
    case Kind::untuned:
      return "an untuned LS-SVM";
    default:
      return fmt::format("the {}-step seasonal naive forecast", baseline.season);
  }
}

Verdict judge(const model::Errors& test, std::span<const Baseline> baselines, std::size_t rows) {
  Verdict verdict;
  // A model that merely equals ridge regression is still of use: the table may be linear.
  const Baseline* simple = strongest_except(baselines, {Kind::untuned, Kind::ridge});
  if (simple != nullptr) {
    // For classes this is the squared error of the probabilities, which shows a gain even where one class is rare.
    if (const double removed = 1 - std::pow(test.rmse / simple->test.rmse, 2); !beyond_chance(removed, rows)) {
      const std::string doubt = removed > 0.01 ? fmt::format(", as far as {} can tell", counted(rows, "test row")) : "";
      verdict = {false, fmt::format("The model is no better than {}{}. ", baseline_title(*simple), doubt)};
    }
  }
  verdict.text += fmt::format("On {}, the {} is {}", counted(rows, "test row"),
                              test.classes ? "error rate" : "typical error (RMSE)", error_text(test));
  if (const Baseline* rival = strongest(baselines)) {
    const double gain = gain_over(*rival, test);
    verdict.text += ": " + gain_text(gain, *rival);
    verdict.trails_baseline = gain < 0;
  }
  verdict.text += '.';
  if (test.classes && verdict.useful && simple != nullptr && test.headline() > 0.9 * simple->test.headline()) {
    verdict.text +=
        fmt::format(" Its probabilities do tell the classes apart, with an AUC of {:.2f}.", test.classes->auc);
  }
  return verdict;
}

Verdict judge(const FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  const bool tested = dataset.test.size() > 0;
  Verdict verdict =
      tested ? judge(result.test, result.baselines, dataset.test.target_count())
             : judge_by_r2(result.held_out, dataset.train.size(),
                           result.calibrated ? "There are no test rows; in validation"
                                             : "There are no test rows; in validation, which flatters a tuned model");
  if (result.outer.empty()) return verdict;
  // The outer folds test on every training row, so they say more than validation does, or than a few test rows.
  Verdict outer = judge_by_r2(mean_errors(result.outer), dataset.train.size(),
                              "Over " + counted(result.outer.size(), "outer fold"));
  if (!tested) return outer;
  if (verdict.useful && !outer.useful) return {false, outer.text + " " + verdict.text};
  return verdict;
}

Notes judge(const Comparison& comparison) {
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
