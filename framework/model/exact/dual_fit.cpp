#include "model/exact/dual_fit.hpp"

#include <cmath>
#include <limits>

#include "numerics/cholesky.hpp"
#include "numerics/products.hpp"

namespace flockfit::model {

using numerics::Panels;

bool DualFit::fit(const KernelMatrix& matrix, double gamma, const Vector& y) {
  return fit(matrix, Vector::Constant(y.size(), 1 / gamma), y);
}

bool DualFit::fit(const KernelMatrix& matrix, const Vector& ridge, const Vector& y) {
  matrix.store_system(ridge, factor_);
  if (!numerics::factorize(factor_, loop_for(y.size()))) return false;
  // The bias would absorb the mean anyway, but only after it had cost digits.
  mean_ = y.mean();
  ones_.setOnes(y.size());
  targets_ = y.array() - mean_;
  numerics::solve_lower(factor_, span_of(ones_));
  numerics::solve_lower(factor_, span_of(targets_));
  const double shift = ones_.dot(targets_) / ones_.squaredNorm();
  solution_ = {targets_ - shift * ones_, mean_ + shift};
  misfit_ = solution_.alpha.squaredNorm();
  numerics::solve_upper(factor_, span_of(solution_.alpha));
  return std::isfinite(solution_.alpha.sum());
}

Vector DualFit::predict(const KernelMatrix& held) const {
  return held.times(solution_.alpha).array() + solution_.bias;
}

// The corner of L is the factor of those rows, and what stands below it is K(later, first) L'^-1.
Vector DualFit::predict_from_first(std::size_t count) const {
  const double shift = ones_.head(count).dot(targets_.head(count)) / ones_.head(count).squaredNorm();
  Vector half = Vector::Zero(ones_.size());
  half.head(count) = targets_.head(count) - shift * ones_.head(count);
  Vector predicted(half.size());
  numerics::multiply(factor_, span_of(half), span_of(predicted));
  return predicted.array() + (mean_ + shift);
}

Vector DualFit::leave_one_out() const {
  return solution_.alpha.cwiseQuotient(last_precisions(factor_.rows()));
}

// A part's residuals are its own block of C, inverted, times its alpha.
Vector DualFit::leave_parts_out(const Indices& sizes, Panels<double>& scratch) {
  const Panels<double>& precisions = invert(scratch);
  Vector residuals = solution_.alpha;
  std::size_t first = 0;
  for (const std::size_t size : sizes) {
    scratch.reshape(numerics::Shape::lower, size, size);
    scratch.set_zero();
    for (std::size_t j = 0; j < size; ++j) {
      for (std::size_t i = j; i < size; ++i) scratch(i, j) = precisions(first + i, first + j);
    }
    if (!numerics::factorize(scratch)) return residuals.setConstant(std::numeric_limits<double>::quiet_NaN());
    numerics::solve(scratch, span_of(residuals).subspan(first, size));
    first += size;
  }
  return residuals;
}

Vector DualFit::last_precisions(std::size_t count) const {
  Vector diagonal(count);
  numerics::invert_diagonal(factor_, span_of(diagonal), loop_for(count));
  return diagonal - border().tail(count).cwiseAbs2();
}

Solution DualFit::solve(const Vector& right, double total) const {
  return solve_bordered(factor_, ones_, right, total);
}

Panels<double>& DualFit::invert(Panels<double>& scratch) {
  const numerics::Loop loop = loop_for(factor_.rows());
  const Vector edge = border();
  numerics::invert_factor(factor_, scratch, loop);
  factor_.set_zero();
  numerics::add_product(factor_, scratch, scratch, loop);
  add_outer_products(factor_, edge, -edge);
  return factor_;
}

double DualFit::log_determinant() const {
  return log_determinant_of(factor_) + std::log(ones_.squaredNorm());
}

Vector DualFit::border() const {
  Vector edge = ones_ / ones_.norm();
  numerics::solve_upper(factor_, span_of(edge));
  return edge;
}

Solution solve_bordered(const Panels<double>& factor, const Vector& half_ones, Vector right, double total) {
  numerics::solve_lower(factor, span_of(right));
  const double bias = (half_ones.dot(right) - total) / half_ones.squaredNorm();
  right -= bias * half_ones;
  numerics::solve_upper(factor, span_of(right));
  return {std::move(right), bias};
}

void add_outer_products(Panels<double>& matrix, const Matrix& left, const Matrix& right) {
  Panels<double> packed_left;
  Panels<double> packed_right;
  pack(left, packed_left);
  pack(right, packed_right);
  numerics::add_product(matrix, packed_left, packed_right, loop_for(matrix.rows()));
}

}  // namespace flockfit::model
