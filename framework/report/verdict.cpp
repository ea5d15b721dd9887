#include "report/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "base/text.hpp"
#include "report/findings.hpp"

namespace flockfit::report {
namespace {

using Kind = Baseline::Kind;

/// The first of those with the lowest RMSE, among the kinds that are not left out.
const Baseline* strongest_except(std::span<const Baseline> baselines, std::initializer_list<Kind> left_out) {
  const Baseline* best = nullptr;
  for (const Baseline& baseline : baselines) {
    if (!std::isfinite(baseline.test.rmse) || std::ranges::count(left_out, baseline.kind) > 0) continue;
    if (best == nullptr || baseline.test.rmse < best->test.rmse) best = &baseline;
  }
  return best;
}

/// On noise, n times the share of the squared error that luck removes is at most chi-squared with one degree of
/// freedom, which passes 4 less than one time in twenty. A gain under 1% is of no use however sure it is.
bool beyond_chance(double share_removed, std::size_t rows) {
  return share_removed > std::max(0.01, 4 / (static_cast<double>(rows) + 4));
}

double share_removed(const model::Errors& errors, const Baseline& baseline) {
  return 1 - std::pow(errors.rmse / baseline.test.rmse, 2);
}

std::string standing(const model::Errors& errors, const Baseline& baseline) {
  const double gain = 1 - errors.rmse / baseline.test.rmse;
  const std::string rival =
      fmt::format("that of {} ({}), the strongest baseline", baseline_title(baseline), figure(baseline.test.rmse));
  if (!std::isfinite(gain) || std::abs(gain) < 0.005) return "about " + rival;
  if (gain >= 0.995) return "over 99% below " + rival;
  return fmt::format("{} {} {}", percent(std::abs(gain)), gain > 0 ? "below" : "above", rival);
}

/// For errors that have no baselines beside them. R2 is the share of the mean's squared error that a model removes.
Verdict judge_by_r2(const model::Errors& errors, std::size_t rows, std::string_view source) {
  if (!std::isfinite(errors.rmse)) return {true, "No rows were held out, so the model's accuracy is not known."};
  const bool useful = !std::isfinite(errors.r2) || beyond_chance(errors.r2, rows);
  return {useful, fmt::format("{}{}, RMSE is {} and R² is {}.", useful ? "" : "The model is no better than the mean. ",
                              source, figure(errors.rmse), figure(errors.r2))};
}

}  // namespace

const Baseline* strongest(std::span<const Baseline> baselines) {
  return strongest_except(baselines, {Kind::untuned});
}

std::string baseline_title(const Baseline& baseline) {
  switch (baseline.kind) {
    case Kind::ridge:
      return "ridge regression";
    case Kind::mean:
      return "the mean";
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
  if (const Baseline* rule = strongest_except(baselines, {Kind::untuned, Kind::ridge})) {
    if (const double removed = share_removed(test, *rule); !beyond_chance(removed, rows)) {
      const std::string doubt = removed > 0.01 ? fmt::format(", as far as {} can tell", counted(rows, "test row")) : "";
      verdict = {false, fmt::format("The model is no better than {}{}. ", baseline_title(*rule), doubt)};
    }
  }
  verdict.text += fmt::format("On {}, the typical error (RMSE) is {}", counted(rows, "test row"), figure(test.rmse));
  if (const Baseline* rival = strongest(baselines)) verdict.text += ": " + standing(test, *rival);
  verdict.text += '.';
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

}  // namespace flockfit::report
