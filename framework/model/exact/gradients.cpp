#include "model/exact/gradients.hpp"

#include "numerics/products.hpp"

namespace flockfit::model {

using numerics::panel_height;
using numerics::Panels;
using numerics::Shape;

namespace {

/// weights -= (u v' + v u') / 2.
void subtract_symmetrized(Panels<double>& weights, const Vector& u, const Vector& v) {
  Matrix pair(u.size(), 2);
  pair << u, v;
  add_outer_products(weights, pair, -0.5 * pair.rowwise().reverse());
}

/// The whole of a symmetric matrix, with each column multiplied by its scale.
void unfold_scaled(const Panels<double>& lower, const Vector& scales, Panels<double>& full) {
  const std::size_t size = lower.rows();
  full.reshape(Shape::full, size, size);
  loop_for(size)(full.panel_count(), [&](std::size_t index) {
    const std::size_t start = index * panel_height;
    const std::size_t height = full.height(index);
    for (std::size_t j = 0; j < size; ++j) {
      double* const column = full.panel(index) + j * panel_height;
      const double* const stored = lower.panel(index) + j * panel_height;
      const double* const mirrored = lower.panel(j / panel_height) + j % panel_height;
      const std::size_t above = std::clamp(j, start, start + height) - start;
      for (std::size_t i = 0; i < above; ++i) column[i] = scales[j] * mirrored[(start + i) * panel_height];
      for (std::size_t i = above; i < height; ++i) column[i] = scales[j] * stored[i];
    }
  });
}

}  // namespace

// W = (C - (n - 1) alpha alpha' / y'alpha) / n.
Vector Differentiation::of_evidence() const {
  const Vector& alpha = fit.solution().alpha;
  const auto n = static_cast<double>(alpha.size());
  Panels<double>& weights = fit.invert(scratch);
  if (fit.misfit() > 0) add_outer_products(weights, alpha / fit.misfit(), (1 - n) * alpha);
  return contract(weights) / n;
}

// A residual is r = alpha / diag C, and dC = -C dA C. With u = slopes / diag C, W = C diag(u r) C - C u alpha'.
Vector Differentiation::of_leave_one_out(const std::function<Vector(const Vector&)>& slopes) const {
  const Vector& alpha = fit.solution().alpha;
  Panels<double>& weights = fit.invert(scratch);
  const Vector precisions = Vector::NullaryExpr(alpha.size(), [&](Eigen::Index i) { return weights(i, i); });
  const Vector residuals = alpha.cwiseQuotient(precisions);
  const Vector u = slopes(residuals).cwiseQuotient(precisions);
  Vector pulled(alpha.size());
  numerics::multiply_symmetric(weights, span_of(u), span_of(pulled));
  unfold_scaled(weights, u.cwiseProduct(residuals).cwiseSqrt(), scratch);
  weights.set_zero();
  numerics::add_product(weights, scratch, scratch, loop_for(alpha.size()));
  subtract_symmetrized(weights, pulled, alpha);
  return contract(weights);
}

// One more solve carries the slopes back from the predictions to the system (the adjoint method).
Vector Differentiation::of_held_rows(const KernelMatrix& held, const Vector& slopes) const {
  const Vector& alpha = fit.solution().alpha;
  const Vector by_prediction = -slopes;
  const Vector by_alpha = KernelMatrix{held.kernel, held.columns, held.rows}.times(by_prediction);
  scratch.reshape(Shape::lower, alpha.size(), alpha.size());
  scratch.set_zero();
  subtract_symmetrized(scratch, fit.solve(by_alpha, by_prediction.sum()).alpha, alpha);
  Vector gradient = contract(scratch);

  scratch.reshape(Shape::full, slopes.size(), alpha.size());
  scratch.set_zero();
  add_outer_products(scratch, by_prediction, alpha);
  gradient.tail(gradient.size() - 1) += held.contract(scratch);
  return gradient;
}

Vector Differentiation::contract(Panels<double>& weights) const {
  // An entry below the diagonal stands for two, so the diagonal is halved and the sum doubled.
  double trace = 0;
  for (std::size_t i = 0; i < weights.rows(); ++i) {
    trace += weights(i, i);
    weights(i, i) /= 2;
  }
  const Vector by_value = 2 * matrix.contract(weights);
  Vector gradient(1 + by_value.size());
  gradient[0] = -trace / gamma / gamma;
  gradient.tail(by_value.size()) = by_value;
  return gradient;
}

}  // namespace flockfit::model
