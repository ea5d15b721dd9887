#include "model/exact/split_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/exact/gradients.hpp"
#include "model/memory.hpp"

namespace flockfit::model {
namespace {

/// Every metric but the evidence, if there are residuals.
Outcome outcome_of(Vector residuals, const Vector& actual, const std::vector<Metric>& metrics) {
  Outcome outcome{.solved = residuals.allFinite(),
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

// The factor, and for a gradient either a second triangle or, with leave-one-out, a square.
double SplitScorer::bytes_for(const data::Fold& fold) {
  return triangle_bytes(fold.train.size()) * (fold.held.empty() ? 3 : 2);
}

Outcome SplitScorer::score(const Split& split, const Request& request) {
  const Split::Matrices matrices = split.matrices(request.kernel, request.setting, columns_);
  Outcome outcome = split.fold.held.empty() ? score_all_rows(split, matrices.train, request)
                                            : score_held_rows(split, matrices, request);
  if (!outcome.solved) {
    const flockfit_rows& train = matrices.train.rows;
    request.kernel.require_numbers(slice(train, 0, train.count + split.fold.held.size()), train);
  }
  return outcome;
}

Outcome SplitScorer::score_held_rows(const Split& split, const Split::Matrices& matrices, const Request& request) {
  const Metric first = request.metrics.front();
  const bool with_gradient = request.with_gradient && first != Metric::evidence;
  const double gamma = request.setting.gamma;
  ExactFit& form = form_for(matrices.train, with_gradient);
  if (!form.fit(matrices.train, gamma, split.train_y)) return {};
  const Vector actual = request.actual(split.fold.held);
  Outcome outcome = outcome_of(split.held_y - form.predict(matrices.held), actual, request.metrics);
  if (with_gradient && outcome.solved) {
    outcome.gradient = Differentiation{dual_, matrices.train, gamma, scratch_}.of_held_rows(
        matrices.held, loss(first, outcome.residuals, actual).slopes);
  }
  return outcome;
}

Outcome SplitScorer::score_all_rows(const Split& split, const KernelMatrix& matrix, const Request& request) {
  const std::vector<Metric>& metrics = request.metrics;
  const bool evidence_first = metrics.front() == Metric::evidence;
  const bool with_gradient = request.with_gradient && (evidence_first || request.leave_one_out);
  const bool with_residuals =
      request.leave_one_out && std::ranges::any_of(metrics, [](Metric metric) { return metric != Metric::evidence; });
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

ExactFit& SplitScorer::form_for(const KernelMatrix& matrix, bool with_gradient) {
  if (!with_gradient && matrix.kernel.prefers_primal(matrix.rows)) return primal_;
  return dual_;
}

}  // namespace flockfit::model
