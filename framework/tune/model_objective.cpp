#include "tune/model_objective.hpp"

#include <algorithm>
#include <cmath>

#include "base/hash.hpp"
#include "base/names.hpp"
#include "tune/selection/costs.hpp"

namespace flockfit::tune {
namespace {

constexpr double steps_of_an_error = 1e9;

}  // namespace

double unit_of(model::Metric metric, const Matrix& y) {
  const double variance = (y.rowwise() - y.colwise().mean().eval()).array().square().mean();
  if (metric == model::Metric::log_loss || model::counts_errors(metric)) return 1;
  if (metric == model::Metric::mape) return 100;
  if (metric == model::Metric::evidence || !(variance > 0)) return 1;
  return metric == model::Metric::mse ? variance : std::sqrt(variance);
}

ModelObjective::ModelObjective(const FitPlan& plan, model::Design design, const data::Samples& samples)
    : design_(std::move(design)),
      samples_(samples),
      metric_(plan.metric),
      unit_(unit_of(metric_, design_.target.forward(samples.y))),
      selection_(plan.selection.value_or(SelectionPlan())),
      costs_(feature_costs(plan.spec.search, design_.features)),
      validator_(design_, samples, metric_ == model::Metric::evidence ? data::Validation{} : plan.validation(samples),
                 metric_),
      space_(plan.catalog, plan.spec.search.encodings, design_, samples,
             std::ranges::count(selection_.burdens, Burden::cost) > 0 ? costs_ : std::vector<double>()) {}

std::size_t ModelObjective::scored_rows() const {
  std::size_t held = 0;
  for (const data::Fold& fold : validator_.validation().folds) held += fold.held.size();
  return held == 0 ? samples_.size() : held;
}

model::Score ModelObjective::score_of(const model::Candidate& candidate) const {
  const std::uint64_t key = Hash().add(candidate.parameters).add(candidate.weights).value();
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = scored_.find(key); found != scored_.end()) return found->second;
  }
  model::Score score = validator_.score(candidate);
  const std::scoped_lock lock(mutex_);
  scored_.emplace(key, score);
  return score;
}

double ModelObjective::without_tie_break(double value) const {
  return model::counts_errors(metric_) ? std::round(value * steps_of_an_error) / steps_of_an_error : value;
}

void ModelObjective::score(std::span<const double> points, std::span<double> values,
                           std::span<double> gradients) const {
  const std::size_t dimensions = box().dimensions();
  for (std::size_t i = 0; i * count() < values.size(); ++i) {
    const auto point = points.subspan(i * dimensions, dimensions);
    const model::Candidate candidate = space_.decode(point);
    model::Score score = gradients.empty() ? score_of(candidate) : validator_.score_with_gradient(candidate);
    // The tie-break stays below half a step, so that rounding takes it off again.
    values[i * count()] =
        without_tie_break(score.value) + 0.4 * score.tie_break / (1 + score.tie_break) / steps_of_an_error;
    std::ranges::copy(burdens_of(candidate, selection_, costs_), values.subspan(i * count() + 1).begin());
    if (gradients.empty() || !std::isfinite(score.value)) continue;
    space_.pull_back(point, candidate, std::move(score.gradient), gradients.subspan(i * dimensions, dimensions));
  }
}

}  // namespace flockfit::tune
