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
  // The evidence cannot be computed from residuals, so another loss takes its place.
  const model::Metric stand_in = samples.has_classes() ? model::Metric::log_loss : model::Metric::mse;
  const model::Metric metric = plan.metric == model::Metric::evidence ? stand_in : plan.metric;
  // The log loss needs the raw outputs, since it applies a softmax itself.
  const Matrix residuals =
      metric == model::Metric::log_loss ? final.held_out.residuals : Matrix(actual - final.held_predicted);
  const model::Task task{actual, data::picked(samples.weights, final.held_out.rows), final.model.class_weights};
  const model::Loss loss = task.loss(metric, residuals);
  estimate = loss.value;
  estimate_error = loss.standard_error;
  merit = estimate + plan.selection->feature_penalty * unit_of(metric, samples.y) * subset.burdens.front();
}

// A test of R2 at about the 5% level: on pure noise, the number of rows times R2 is at most chi-squared with one degree
// of freedom, which seldom exceeds 4. Outliers can swamp the squared error, so a gain of two standard errors in the
// objective counts too.
bool Finalist::beats(const Finalist& constant) const {
  const double removed = 1 - std::pow(held_out.rmse / constant.held_out.rmse, 2);
  return removed > 4 / (static_cast<double>(final.held_out.rows.size()) + 4) ||
         estimate < constant.estimate - 2 * constant.estimate_error;
}

const Finalist& first_within_one_standard_error(std::span<const Finalist* const> finalists) {
  const Finalist* const best = *std::ranges::min_element(finalists, {}, &Finalist::merit);
  return **std::ranges::find_if(
      finalists, [&](const Finalist* one) { return one == best || one->merit <= best->merit + best->estimate_error; });
}

}  // namespace flockfit::tune
