#include "tune/selection/finalist.hpp"

#include <algorithm>
#include <cmath>

#include "model/task.hpp"

namespace flockfit::tune {

Finalist::Finalist(const FitPlan& plan, Subset searched, FinalModel trained)
    : subset(std::move(searched)), final(std::move(trained)) {
  const data::Samples& samples = final.choice.trial->dataset->train;
  const Matrix actual = samples.actual()(final.held_out.rows, Eigen::indexing::all);
  held_out = model::measure(actual, final.held_predicted, final.model.class_weights);
  if (actual.rows() == 0) return;
  // The evidence is no function of the residuals.
  const model::Metric stand_in = samples.has_classes() ? model::Metric::log_loss : model::Metric::mse;
  const model::Metric metric = plan.metric == model::Metric::evidence ? stand_in : plan.metric;
  // The log loss is taken of outputs, which it turns into probabilities itself.
  const Matrix residuals =
      metric == model::Metric::log_loss ? final.held_out.residuals : Matrix(actual - final.held_predicted);
  const model::Task task{actual, data::picked(samples.weights, final.held_out.rows), final.model.class_weights};
  const model::Loss loss = task.loss(metric, residuals);
  estimate = loss.value;
  estimate_error = loss.standard_error;
  merit = estimate + plan.selection->feature_penalty * unit_of(metric, samples.y) * subset.burdens.front();
}

// On noise, the share of the squared error that a model removes, times the rows, is at most chi-squared with one degree
// of freedom, which seldom exceeds 4. Outliers can swamp the squared error, so a clear gain in the objective counts
// too.
bool Finalist::beats(const Finalist& flat) const {
  const double removed = 1 - std::pow(held_out.rmse / flat.held_out.rmse, 2);
  return removed > 4 / (static_cast<double>(final.held_out.rows.size()) + 4) ||
         estimate < flat.estimate - 2 * flat.estimate_error;
}

const Finalist& first_near_the_best(std::span<const Finalist* const> finalists) {
  const Finalist* const best = *std::ranges::min_element(finalists, {}, &Finalist::merit);
  return **std::ranges::find_if(
      finalists, [&](const Finalist* one) { return one == best || one->merit <= best->merit + best->estimate_error; });
}

}  // namespace flockfit::tune
