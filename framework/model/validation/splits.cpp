#include "model/validation/splits.hpp"

#include <algorithm>

#include "base/denormals.hpp"
#include "base/parallel.hpp"

namespace flockfit::model {

Splits::Splits(const Design& design, const data::Samples& samples, const data::Validation& validation,
               std::vector<Metric> metrics)
    : design_(design),
      metrics_(std::move(metrics)),
      actual_(samples.actual()),
      plan_(plan_scoring(design, samples, validation, metrics_)),
      folds_(plan_.folds.size()),
      scorers_(plan_.most_systems),
      sketches_(plan_.most_systems) {
  const data::Scaling common = data::learn_scaling(design.scale, samples.x);
  all_rows_ = std::make_unique<Split>(samples, data::Fold{plan_.all_rows, {}}, common, plan_.keeps_distances);
  parallel_for(folds_.size(), [&](std::size_t k) {
    const Indices& train = validation.folds[k].train;
    const data::Scaling scaling =
        validation.scale_per_fold ? data::learn_scaling(design.scale, samples.x(train, Eigen::indexing::all)) : common;
    folds_[k] = std::make_unique<Split>(samples, plan_.folds[k], scaling, plan_.keeps_distances);
  });
}

std::vector<Outcome> Splits::score(const Setting& setting, bool with_gradient) const {
  if (setting.columns.empty()) return {};
  const FlushedDenormals flushed;
  const BoundKernel kernel(*design_.kernel, setting.values);
  // Only the first metric has a gradient.
  const bool of_folds = !folds_.empty() && metrics_.front() != Metric::evidence;
  std::vector<Outcome> outcomes(folds_.size());
  if (!folds_.empty()) score_folds({kernel, setting, metrics_, actual_, with_gradient && of_folds}, outcomes);
  if (plan_.scores_all_rows) {
    const Request request{kernel, setting, metrics_, actual_, with_gradient && !of_folds};
    outcomes.push_back(scorers_.borrow()->score_all_rows(*all_rows_, request, folds_.empty()));
  }
  if (std::ranges::all_of(outcomes, &Outcome::solved)) return outcomes;
  Matrix buffer;
  const flockfit_rows rows = all_rows_->rows(setting, buffer);
  kernel.require_numbers(rows, rows);
  return {};
}

const Indices& Splits::rows_of_outcome(std::size_t index) const {
  return index < folds_.size() ? plan_.folds[index].held : plan_.all_rows;
}

void Splits::score_folds(const Request& request, std::vector<Outcome>& outcomes) const {
  const bool primal = request.kernel.prefers_primal(plan_.folds.front().train.size(), request.setting.columns.size());
  if (request.with_gradient || primal) return score_folds_apart(request, nullptr, outcomes);
  if (plan_.shares_factor) {
    outcomes = scorers_.borrow()->score_from_one_factor(*all_rows_, plan_, request);
  } else if (plan_.iterates && !plan_.part_sizes.empty()) {
    Matrix buffer;
    const flockfit_rows rows = all_rows_->rows(request.setting, buffer);
    const auto sketch = sketches_.borrow();
    sketch->draw({request.kernel, rows, rows}, request.setting.gamma, plan_.part_sizes);
    score_folds_apart(request, sketch.get(), outcomes);
  } else {
    score_folds_apart(request, nullptr, outcomes);
  }
}

void Splits::score_folds_apart(const Request& request, const Sketch* shared, std::vector<Outcome>& outcomes) const {
  // Later folds of a rolling validation are larger, and threads end together if those go first.
  parallel_for(folds_.size(), [&](std::size_t step) {
    const std::size_t k = folds_.size() - 1 - step;
    outcomes[k] = scorers_.borrow()->score_fold(*folds_[k], request, {plan_.iterates, shared, k});
  });
}

}  // namespace flockfit::model
