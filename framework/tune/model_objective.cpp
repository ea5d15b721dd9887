#include "tune/model_objective.hpp"

#include <algorithm>
#include <cmath>

#include "base/hash.hpp"
#include "base/names.hpp"

namespace flockfit::tune {
namespace {

/// The score of predicting the mean, roughly.
double unit_of(model::Metric metric, const Matrix& y) {
  const double variance = (y.rowwise() - y.colwise().mean().eval()).array().square().mean();
  if (metric == model::Metric::log_loss || model::counts_errors(metric)) return 1;
  if (metric == model::Metric::mape) return 100;
  if (metric == model::Metric::evidence || !(variance > 0)) return 1;
  return metric == model::Metric::mse ? variance : std::sqrt(variance);
}

}  // namespace

ModelObjective::ModelObjective(const FitPlan& plan, model::Design design, const data::Samples& samples)
    : design_(std::move(design)),
      samples_(samples),
      metric_(plan.metric),
      unit_(unit_of(metric_, design_.target.forward(samples.y))),
      validator_(design_, samples, metric_ == model::Metric::evidence ? data::Validation{} : plan.validation(samples),
                 metric_),
      space_(plan.catalog, plan.spec.search.encodings, design_, samples) {}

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

void ModelObjective::score(std::span<const double> points, std::span<double> values,
                           std::span<double> gradients) const {
  const std::size_t dimensions = box().dimensions();
  for (std::size_t i = 0; i * count() < values.size(); ++i) {
    const auto point = points.subspan(i * dimensions, dimensions);
    const model::Candidate candidate = space_.decode(point);
    model::Score score = gradients.empty() ? score_of(candidate) : validator_.score_with_gradient(candidate);
    values[i * count()] = score.value;
    if (count() > 1) values[i * count() + 1] = static_cast<double>(candidate.kept_features().size());
    if (gradients.empty() || !std::isfinite(score.value)) continue;
    space_.pull_back(point, candidate, std::move(score.gradient), gradients.subspan(i * dimensions, dimensions));
  }
}

}  // namespace flockfit::tune
