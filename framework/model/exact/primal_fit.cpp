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
  pack(centred_.transpose(), transposed_);
  factor_.reshape(numerics::Shape::lower, size, size);
  factor_.set_zero();
  numerics::add_product(factor_, transposed_, transposed_, loop_for(size));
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
