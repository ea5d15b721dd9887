#include "model/validation/split_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/exact/gradients.hpp"
#include "model/iterative/costs.hpp"

namespace flockfit::model {
namespace {

/// Every metric but the evidence, if there are residuals.
Outcome outcome_of(Vector residuals, const Vector& actual, const std::vector<Metric>& metrics) {
  const bool solved = residuals.allFinite();
  Outcome outcome{.solved = solved,
                  .residuals = std::move(residuals),
                  .values = std::vector<double>(metrics.size(), std::numeric_limits<double>::quiet_NaN())};
  for (std::size_t m = 0; m < metrics.size() && outcome.residuals.size() > 0; ++m) {
    if (metrics[m] == Metric::evidence) continue;
    const Loss measured = loss(metrics[m], outcome.residuals, actual);
    outcome.values[m] = measured.value;
    if (m == 0) outcome.standard_error = measured.standard_error;
  }
  return outcome;
}

}  // namespace

Outcome SplitScorer::score_fold(const Split& split, const Request& request, Iteration iteration) {
  const Split::Matrices matrices = split.matrices(request.kernel, request.setting, columns_);
  const Vector predicted = predict_held(split, matrices, request, iteration);
  if (predicted.size() == 0) return {};
  const Vector actual = request.actual(split.fold.held);
  Outcome outcome = outcome_of(split.held_y - predicted, actual, request.metrics);
  if (request.with_gradient && outcome.solved) {
    outcome.gradient = Differentiation{dual_, matrices.train, request.setting.gamma, scratch_}.of_held_rows(
        matrices.held, loss(request.metrics.front(), outcome.residuals, actual).slopes);
  }
  return outcome;
}

Outcome SplitScorer::score_all_rows(const Split& split, const Request& request, bool leave_one_out) {
  const KernelMatrix matrix = split.matrices(request.kernel, request.setting, columns_).train;
  const std::vector<Metric>& metrics = request.metrics;
  const bool evidence_first = metrics.front() == Metric::evidence;
  const bool with_gradient = request.with_gradient;
  const bool with_residuals =
      leave_one_out && std::ranges::any_of(metrics, [](Metric metric) { return metric != Metric::evidence; });
  ExactFit& form = form_for(matrix, with_gradient);
  if (!form.fit(matrix, request.setting.gamma, split.train_y)) return {};

  const double evidence = form.evidence();
  const Differentiation differentiation{dual_, matrix, request.setting.gamma, scratch_};
  Vector residuals;
  Vector gradient;
  if (with_gradient && !evidence_first) {
    gradient = differentiation.of_leave_one_out([&](const Vector& found) {
      residuals = found;
      return loss(metrics.front(), found, request.actual).slopes;
    });
  } else {
    if (with_residuals) residuals = form.leave_one_out();
    if (with_gradient) gradient = differentiation.of_evidence();
  }
  Outcome outcome = outcome_of(std::move(residuals), request.actual, metrics);
  outcome.gradient = std::move(gradient);
  for (std::size_t m = 0; m < metrics.size(); ++m) {
    if (metrics[m] == Metric::evidence) outcome.values[m] = evidence;
  }
  // The evidence varies like the logarithm of a sample variance.
  if (evidence_first) outcome.standard_error = std::sqrt(2 / static_cast<double>(matrix.rows.count));
  return outcome;
}

std::vector<Outcome> SplitScorer::score_from_one_factor(const Split& split, const ScoringPlan& plan,
                                                        const Request& request) {
  std::vector<Outcome> outcomes(plan.folds.size());
  const KernelMatrix matrix = split.matrices(request.kernel, request.setting, columns_).train;
  if (!dual_.fit(matrix, request.setting.gamma, split.train_y)) return outcomes;
  const bool in_parts = !plan.part_sizes.empty();
  Vector residuals(split.train_y.size());
  if (in_parts) residuals(split.fold.train) = dual_.leave_parts_out(plan.part_sizes, scratch_);
  for (std::size_t k = 0; k < outcomes.size(); ++k) {
    const data::Fold& fold = plan.folds[k];
    if (!in_parts) residuals = split.train_y - dual_.predict_from_first(fold.train.size());
    outcomes[k] = outcome_of(residuals(fold.held), request.actual(fold.held), request.metrics);
  }
  return outcomes;
}

Vector SplitScorer::predict_held(const Split& split, const Split::Matrices& matrices, const Request& request,
                                 Iteration iteration) {
  const double gamma = request.setting.gamma;
  const std::size_t rows = split.fold.train.size();
  ExactFit& form = form_for(matrices.train, request.with_gradient);
  if (iteration.allowed && &form == &dual_ && !request.with_gradient && rows >= cost::fewest_iterative_rows) {
    if (iteration.shared == nullptr) sketch_.draw(matrices.train, gamma, {rows});
    const std::optional<Solution> solution =
        iteration.shared == nullptr
            ? iterative_.solve(matrices.train, gamma, split.train_y, sketch_, std::nullopt, scratch_)
            : iterative_.solve(matrices.train, gamma, split.train_y, *iteration.shared, iteration.part, scratch_);
    if (solution) return matrices.held.times(solution->alpha).array() + solution->bias;
  }
  return form.fit(matrices.train, gamma, split.train_y) ? form.predict(matrices.held) : Vector();
}

ExactFit& SplitScorer::form_for(const KernelMatrix& matrix, bool with_gradient) {
  if (!with_gradient && matrix.kernel.prefers_primal(matrix.rows.count, matrix.rows.columns)) return primal_;
  return dual_;
}

}  // namespace flockfit::model
