#include "tune/unseen_folds.hpp"

#include <algorithm>
#include <iterator>

#include "base/random.hpp"
#include "data/groups.hpp"
#include "model/held_out.hpp"
#include "tune/policy.hpp"

namespace flockfit::tune {
namespace {

/// At most two folds if the validation rolls forward, and otherwise `count`, as far as the rows allow.
std::vector<data::Fold> partition(const FitPlan& plan, const data::Validation& validation, std::size_t count) {
  const data::Samples& samples = plan.dataset().train;
  if (!data::train_on_first_rows(validation.folds)) {
    const ValidationOptions options{ValidationMethod::kfold, std::min(count, unrelated_units(samples))};
    const std::uint64_t seed = Random(plan.spec.seed, "calibration").bits();
    return data::plan_validation(samples, options, plan.dataset().ordered, seed).folds;
  }
  std::vector<data::Fold> folds;
  // One search serves the earlier half of the rolling folds, and another the later half. Folds that follow only a
  // few rows are skipped, since a search on those says nothing of the final one.
  const auto first = std::ranges::find_if(
      validation.folds.begin(), validation.folds.end() - 1,
      [&](const data::Fold& fold) { return fold.train.size() >= std::max<std::size_t>(3, samples.size() / 4); });
  for (auto fold = first; fold != validation.folds.end(); ++fold) {
    if (fold == first || fold == first + (validation.folds.end() - first + 1) / 2) folds.push_back({fold->train});
    std::ranges::copy(fold->held, std::back_inserter(folds.back().held));
  }
  return folds;
}

/// The last folds are kept, since in time order they are the most like the rows to come.
std::vector<data::Fold> last_folds(const FitPlan& plan, const data::Validation& validation,
                                   std::vector<data::Fold> folds, std::size_t count) {
  folds.erase(folds.begin(), folds.end() - std::min(count, folds.size()));
  for (data::Fold& fold : folds) {
    fold.held = model::rows_to_hold_out(plan.dataset().train, validation, fold.held, plan.spec.seed);
  }
  return folds;
}

}  // namespace

double related_rows_key(const data::Samples& samples, std::size_t row) {
  if (!samples.times.empty()) return samples.times[row];
  return static_cast<double>(samples.groups.empty() ? row : samples.groups[row]);
}

std::set<double> related_rows_keys(const data::Samples& samples, const Indices& rows) {
  std::set<double> keys;
  for (const std::size_t row : rows) keys.insert(related_rows_key(samples, row));
  return keys;
}

std::size_t unrelated_units(const data::Samples& samples) {
  if (!samples.times.empty()) return samples.target_count();
  return samples.groups.empty() ? samples.size() : data::first_rows(samples.groups).size();
}

std::vector<data::Fold> calibration_folds(const FitPlan& plan, const data::Validation& validation) {
  const bool halves = unrelated_units(plan.dataset().train) >= policy::fewest_rows_to_halve;
  const std::vector<data::Fold> folds = partition(plan, validation, halves ? 2 : policy::calibration_folds);
  std::size_t count = 0;
  for (std::size_t rows = 0; count < folds.size() && rows < policy::enough_held_out_rows; ++count) {
    rows += folds[folds.size() - 1 - count].held.size();
  }
  return last_folds(plan, validation, folds, count);
}

std::vector<data::Fold> ensemble_folds(const FitPlan& plan, const data::Validation& validation) {
  const std::size_t count = plan.spec.ensemble->folds;
  return last_folds(plan, validation, partition(plan, validation, std::max(count, policy::calibration_folds)), count);
}

}  // namespace flockfit::tune
