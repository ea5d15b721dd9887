#include "model/exact/primal_fit.hpp"

#include <cmath>

#include "numerics/cholesky.hpp"
#include "numerics/products.hpp"

namespace flockfit::model {

bool PrimalFit::fit(const KernelMatrix& matrix, double gamma, const Vector& y) {
  gamma_ = gamma;
  centred_ = matrix.kernel.map(matrix.rows);
  const Vector means = centred_.colwise().mean();
  centred_.rowwise() -= means.transpose();
  const std::size_t size = centred_.cols();
  multiply_features();
  for (std::size_t k = 0; k < size; ++k) factor_(k, k) += 1 / gamma;
  if (!numerics::factorize(factor_, loop_for(size))) return false;

  const Vector targets = y.array() - y.mean();
  weights_ = centred_.transpose() * targets;
  numerics::solve(factor_, span_of(weights_));
  const Vector residuals = targets - centred_ * weights_;
  solution_ = {gamma * residuals, y.mean() - means.dot(weights_)};
  misfit_ = gamma * residuals.squaredNorm() + weights_.squaredNorm();
  return std::isfinite(misfit_);
}

void PrimalFit::multiply_features() {
  // So few would leave most of a panel empty, and packing would cost more than the products.
  constexpr std::size_t few_features = 12;
  const std::size_t size = centred_.cols();
  factor_.reshape(numerics::Shape::lower, size, size);
  factor_.set_zero();
  if (size > few_features) {
    pack(centred_.transpose(), transposed_);
    return numerics::add_product(factor_, transposed_, transposed_, loop_for(size));
  }
  const auto column = [&](std::size_t j) { return std::span<const double>(centred_.col(j).data(), centred_.rows()); };
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j) factor_(i, j) = numerics::dot(column(i), column(j));
  }
}

Vector PrimalFit::predict(const KernelMatrix& held) const {
  return (held.kernel.map(held.rows) * weights_).array() + solution_.bias;
}

Vector PrimalFit::leave_one_out() const {
  numerics::Panels<double> rows;
  pack(centred_, rows);
  numerics::solve_rows(factor_, rows, loop_for(rows.rows()));
  Vector leverages(centred_.rows());
  numerics::square_rows(rows, span_of(leverages));
  return solution_.alpha.array() / (gamma_ * (1 - 1 / static_cast<double>(rows.rows()) - leverages.array()));
}

void PrimalFit::refine() {
  Vector defect = weights_ - centred_.transpose() * solution_.alpha;
  numerics::solve(factor_, span_of(defect));
  solution_.alpha += centred_ * defect;
  solution_.alpha.array() -= solution_.alpha.mean();
}

// det A 1'A^-1 1 = n gamma^(p + 1 - n) det(F'F + I/gamma), by Sylvester's identity.
double PrimalFit::log_determinant() const {
  const auto n = static_cast<double>(centred_.rows());
  const auto p = static_cast<double>(centred_.cols());
  return std::log(n) + (p + 1 - n) * std::log(gamma_) + log_determinant_of(factor_);
}

}  // namespace flockfit::model
