#include "solve/primal_solver.hpp"

#include <cmath>
#include <numeric>

#include "data/no_value.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/products.hpp"

namespace flockfit::solve {
namespace {

/// A column at a time, since the order of the sums in Eigen's matrix product depends on the machine's caches.
template <class Left>
Matrix product(const Left& left, const Matrix& right) {
  Matrix result(left.rows(), right.cols());
  for (Eigen::Index j = 0; j < right.cols(); ++j) result.col(j).noalias() = left * right.col(j);
  return result;
}

/// (I - Z Z')^-1 right, or NaN if that matrix is not positive definite.
Matrix solve_downdated(const Matrix& z, const Matrix& right) {
  // By Woodbury's identity, the smaller of Z Z' and Z'Z is enough.
  if (z.rows() > z.cols()) return right + product(z, solve_downdated(z.transpose(), product(z.transpose(), right)));
  Panels system;
  system.assign_zeros(Shape::lower, z.rows(), z.rows());
  add_outer_products(system, z, -z);
  if (!factorize_ridge(system, 1)) return Matrix::Constant(right.rows(), right.cols(), data::no_value);
  return cholesky_solve(system, right);
}

}  // namespace

bool PrimalSolver::fit(const KernelOperator& matrix, double gamma, const Matrix& y) {
  gamma_ = gamma;
  centred_ = matrix.kernel.map(matrix.rows);
  const Eigen::RowVectorXd feature_means = centred_.colwise().mean();
  centred_.rowwise() -= feature_means;
  form_gram_matrix();
  if (!factorize_ridge(factor_, 1 / gamma)) return false;

  const Eigen::RowVectorXd means = y.colwise().mean();
  Matrix residuals(y.rows(), y.cols());
  for (Eigen::Index j = 0; j < y.cols(); ++j) residuals.col(j) = y.col(j).array() - means[j];
  weights_ = cholesky_solve(factor_, product(centred_.transpose(), residuals));
  residuals -= product(centred_, weights_);
  solution_ = {gamma * residuals, means - feature_means.lazyProduct(weights_)};
  misfits_ = gamma * residuals.colwise().squaredNorm() + weights_.colwise().squaredNorm();
  return misfits_.allFinite();
}

void PrimalSolver::form_gram_matrix() {
  // So few would leave most of a panel empty, and packing would cost more than the products.
  constexpr std::size_t few_features = 12;
  const std::size_t size = centred_.cols();
  factor_.assign_zeros(Shape::lower, size, size);
  if (size > few_features) {
    pack(centred_.transpose(), packed_);
    return numerics::add_product(factor_, packed_, packed_, loop_for(size));
  }
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j) factor_(i, j) = numerics::dot(span_of(centred_, i), span_of(centred_, j));
  }
}

Matrix PrimalSolver::predict(const KernelOperator& held) const {
  return product(held.kernel.map(held.rows), weights_).rowwise() + solution_.bias;
}

// The hat matrix is H = Z Z', where a row of Z is L^-1 f and then 1 / sqrt(n) for the bias. A group's residuals are
// (I - H)^-1 times its training residuals, for its own block of H. For one row that block is its leverage.
Matrix PrimalSolver::leave_out(const Indices& group_sizes) {
  const std::size_t count = std::reduce(group_sizes.begin(), group_sizes.end());
  const double bias_leverage = 1 / static_cast<double>(centred_.rows());
  pack(centred_.bottomRows(count), packed_);
  numerics::solve_rows(factor_, packed_, loop_for(count));
  Vector leverages(count);
  numerics::square_rows(packed_, span_of(leverages));
  Matrix residuals = solution_.alpha.bottomRows(count) / gamma_;
  if (count == group_sizes.size()) return residuals.array().colwise() / (1 - bias_leverage - leverages.array());

  std::size_t end = 0;
  for (const std::size_t size : group_sizes) {
    const std::size_t first = std::exchange(end, end + size);
    const Matrix z = Matrix::NullaryExpr(size, centred_.cols() + 1, [&](Eigen::Index i, Eigen::Index j) {
      return j < centred_.cols() ? packed_(first + i, j) : std::sqrt(bias_leverage);
    });
    residuals.middleRows(first, size) = solve_downdated(z, residuals.middleRows(first, size));
  }
  return residuals;
}

void PrimalSolver::refine() {
  Matrix& alpha = solution_.alpha;
  alpha += product(centred_, cholesky_solve(factor_, weights_ - product(centred_.transpose(), alpha)));
  alpha.rowwise() -= alpha.colwise().mean().eval();
}

// det A 1'A^-1 1 = n gamma^(p + 1 - n) det(F'F + I/gamma), by Sylvester's identity.
double PrimalSolver::log_determinant() const {
  const auto n = static_cast<double>(centred_.rows());
  const auto p = static_cast<double>(centred_.cols());
  return std::log(n) + (p + 1 - n) * std::log(gamma_) + log_determinant_of(factor_);
}

}  // namespace flockfit::solve
