#include "solve/gradients.hpp"

#include "numerics/products.hpp"
#include "numerics/rearrange.hpp"

namespace flockfit::solve {
namespace {

/// weights -= (u v' + v u') / 2.
void subtract_symmetrized(Panels& weights, const Matrix& u, const Matrix& v) {
  Matrix left(u.rows(), 2 * u.cols());
  Matrix right(u.rows(), 2 * u.cols());
  left << u, v;
  right << v, u;
  add_outer_products(weights, left, -0.5 * right);
}

}  // namespace

// W = (C - freedom alpha alpha' / misfit) / rows.
Vector Gradient::of_evidence(const Evidence& total) const {
  const Matrix& alpha = solver.solution().alpha;
  Panels& weights = solver.invert();
  add_outer_products(weights, alpha / total.floored_misfit(), -total.freedom * alpha);
  return contract(weights) / total.rows;
}

// A residual is r = alpha / diag C, and dC = -C dA C. With u = slopes / diag C, W = C diag(u r) C - C u alpha'.
Vector Gradient::of_leave_one_out(const std::function<Matrix(const Matrix&)>& slopes) const {
  const Matrix& alpha = solver.solution().alpha;
  const std::size_t n = alpha.rows();
  Panels& weights = solver.invert();
  const Eigen::ArrayXd precisions = Eigen::ArrayXd::NullaryExpr(n, [&](Eigen::Index i) { return weights(i, i); });
  const Matrix residuals = alpha.array().colwise() / precisions;
  const Matrix u = slopes(residuals).array().colwise() / precisions;
  Matrix c_u(n, u.cols());
  for (Eigen::Index j = 0; j < u.cols(); ++j) numerics::multiply_symmetric(weights, span_of(u, j), span_of(c_u, j));
  const Vector roots = u.cwiseProduct(residuals).rowwise().sum().cwiseSqrt();
  Panels& scaled = solver.scratch();
  scaled.reshape(Shape::full, n, n);
  numerics::unfold_symmetric(weights, span_of(roots), scaled, loop_for(n));
  weights.set_zero();
  numerics::add_product(weights, scaled, scaled, loop_for(n));
  subtract_symmetrized(weights, c_u, alpha);
  return contract(weights);
}

// One more solve carries the slopes back from the predictions to the system (the adjoint method).
Vector Gradient::of_held_rows(const KernelOperator& held, const Matrix& slopes) const {
  const Matrix& alpha = solver.solution().alpha;
  const Matrix by_prediction = -slopes;
  const Matrix by_alpha = KernelOperator{held.kernel, held.columns, held.rows}.times(by_prediction);
  Panels& weights = solver.scratch();
  weights.assign_zeros(Shape::lower, alpha.rows(), alpha.rows());
  subtract_symmetrized(weights, solver.solve(by_alpha, by_prediction.colwise().sum()).alpha, alpha);
  Vector gradient = contract(weights);

  weights.assign_zeros(Shape::full, slopes.rows(), alpha.rows());
  add_outer_products(weights, by_prediction, alpha);
  gradient.tail(gradient.size() - 1) += held.contract(weights);
  return gradient;
}

Vector Gradient::contract(Panels& weights) const {
  // An entry below the diagonal stands for two, so the diagonal is halved and the sum doubled.
  double trace = 0;
  for (std::size_t i = 0; i < weights.rows(); ++i) {
    trace += weights(i, i) / matrix.weight_of(i);
    weights(i, i) /= 2;
  }
  const Vector by_value = 2 * matrix.contract(weights);
  Vector gradient(1 + by_value.size());
  gradient[0] = -trace / gamma / gamma;
  gradient.tail(by_value.size()) = by_value;
  return gradient;
}

}  // namespace flockfit::solve
