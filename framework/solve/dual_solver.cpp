#include "solve/dual_solver.hpp"

#include <cmath>
#include <numeric>

#include "data/samples.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/products.hpp"
#include "numerics/rearrange.hpp"

namespace flockfit::solve {
namespace {

/// Finds the bias from the Schur complement 1'A^-1 1, given L^-1 1 and L^-1 right. Returns L'alpha in place of alpha.
Solution eliminate_bias(const Vector& ones, Matrix right, const Eigen::RowVectorXd& totals) {
  Eigen::RowVectorXd bias(right.cols());
  for (Eigen::Index j = 0; j < right.cols(); ++j) {
    bias[j] = (ones.dot(right.col(j)) - totals[j]) / ones.squaredNorm();
    right.col(j) -= bias[j] * ones;
  }
  return {std::move(right), std::move(bias)};
}

}  // namespace

Solution solve_bordered(const Panels& factor, const Vector& ones, const Matrix& right,
                        const Eigen::RowVectorXd& totals) {
  Solution half = eliminate_bias(ones, forward_substitute(factor, right), totals);
  return {back_substitute(factor, std::move(half.alpha)), std::move(half.bias)};
}

bool DualSolver::fit(const KernelOperator& matrix, double gamma, const Matrix& y) {
  const Vector ridge = Vector::NullaryExpr(y.rows(), [&](Eigen::Index i) { return 1 / (gamma * matrix.weight_of(i)); });
  return fit(matrix, ridge, y);
}

bool DualSolver::fit(const KernelOperator& matrix, const Vector& ridge, const Matrix& y) {
  matrix.store_system(ridge, factor_, stop_);
  if (!numerics::factorize(factor_, loop_for(y.rows()), stop_)) return false;
  // The bias would absorb the mean too, but digits would be lost to cancellation.
  means_ = y.colwise().mean();
  Matrix sides(y.rows(), 1 + y.cols());
  sides << Vector::Ones(y.rows()), y.rowwise() - means_;
  sides = forward_substitute(factor_, std::move(sides));
  ones_ = sides.col(0);
  targets_ = sides.rightCols(y.cols());
  Solution half = eliminate_bias(ones_, targets_, Eigen::RowVectorXd::Zero(y.cols()));
  misfits_ = half.alpha.colwise().squaredNorm();
  solution_ = {back_substitute(factor_, std::move(half.alpha)), means_ + half.bias};
  return std::isfinite(solution_.alpha.sum());
}

// The leading block of L is the factor of those rows, and the block below it is K(later, first) L'^-1.
Matrix DualSolver::predict_from_first(std::size_t count) const {
  const Solution half =
      eliminate_bias(ones_.head(count), targets_.topRows(count), Eigen::RowVectorXd::Zero(targets_.cols()));
  Vector padded = Vector::Zero(ones_.size());
  Matrix predicted(targets_.rows(), targets_.cols());
  for (Eigen::Index j = 0; j < predicted.cols(); ++j) {
    padded.head(count) = half.alpha.col(j);
    numerics::multiply(factor_, span_of(padded), span_of(predicted, j));
  }
  return predicted.rowwise() + (means_ + half.bias);
}

// A group's residuals are the inverse of its diagonal block of C, times its alpha (An, Liu and Venkatesh 2007). The
// trailing block of A^-1 is U U', where U is the inverse transpose of the trailing block of L.
Matrix DualSolver::leave_out(const Indices& group_sizes) {
  const std::size_t count = std::reduce(group_sizes.begin(), group_sizes.end());
  Matrix residuals = solution_.alpha.bottomRows(count);
  if (count == group_sizes.size()) return residuals.array().colwise() / last_precisions(count).array();

  const Vector edge = border().tail(count);
  if (count < factor_.rows()) {
    numerics::copy_trailing_factor(factor_, count, scratch_);
    std::swap(factor_, scratch_);
  }
  Panels& inverse = scratch_;
  numerics::invert_factor(factor_, inverse, loop_for(count));
  Vector diagonal(count);
  numerics::square_rows(inverse, span_of(diagonal));
  Panels& rows = factor_;
  Panels block;
  std::size_t end = 0;
  for (const std::size_t size : group_sizes) {
    const std::size_t first = std::exchange(end, end + size);
    auto own = residuals.middleRows(first, size);
    if (size == 1) {
      own /= diagonal[first] - edge[first] * edge[first];
      continue;
    }
    // U is upper triangular, so these rows have only zeros before column `first`.
    rows.reshape(Shape::full, size, count - first);
    numerics::gather_rows(inverse, data::positions(first, end), 1, rows, first);
    block.assign_zeros(Shape::lower, size, size);
    numerics::add_product(block, rows, rows, loop_for(size));
    add_outer_products(block, edge.segment(first, size), -edge.segment(first, size));
    if (!numerics::factorize(block, loop_for(size))) return residuals.setConstant(data::no_value);
    own = cholesky_solve(block, own);
  }
  return residuals;
}

Vector DualSolver::last_precisions(std::size_t count) const {
  Vector diagonal(count);
  numerics::invert_diagonal(factor_, span_of(diagonal), loop_for(count));
  return diagonal - border().tail(count).cwiseAbs2();
}

Solution DualSolver::solve(const Matrix& right, const Eigen::RowVectorXd& totals) const {
  return solve_bordered(factor_, ones_, right, totals);
}

Panels& DualSolver::invert() {
  const numerics::Loop loop = loop_for(factor_.rows());
  const Matrix edge = border();
  numerics::invert_factor(factor_, scratch_, loop);
  factor_.set_zero();
  numerics::add_product(factor_, scratch_, scratch_, loop);
  add_outer_products(factor_, edge, -edge);
  return factor_;
}

double DualSolver::log_determinant() const {
  return log_determinant_of(factor_) + std::log(ones_.squaredNorm());
}

Vector DualSolver::border() const {
  return back_substitute(factor_, ones_ / ones_.norm());
}

}  // namespace flockfit::solve
