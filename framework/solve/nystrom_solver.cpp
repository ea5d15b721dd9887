#include "solve/nystrom_solver.hpp"

#include <algorithm>

#include "numerics/cholesky.hpp"
#include "numerics/products.hpp"
#include "numerics/rearrange.hpp"

namespace flockfit::solve {
namespace {

constexpr std::size_t rows_at_once = 16 * numerics::panel_height;

/// Centres that nearly coincide make K singular. This share of its diagonal keeps their features near zero.
constexpr double jitter = 1e-10;

}  // namespace

double NystromSolver::bytes_for(std::size_t rank) {
  const std::size_t features = rows_at_once * (rank + numerics::panel_height) * sizeof(double);
  return 3 * numerics::triangle_bytes(rank + 2) + 2 * static_cast<double>(features);
}

bool NystromSolver::fit(const KernelOperator& matrix, double gamma, const Matrix& y) {
  gamma_ = gamma;
  means_ = y.colwise().mean();
  const std::size_t size = 1 + matrix.columns.count + y.cols();
  gram_.assign_zeros(Shape::lower, size, size);
  KernelOperator{matrix.kernel, matrix.columns, matrix.columns}.store(Shape::lower, factor_);
  return factorize_ridge(factor_, jitter * matrix.kernel.diagonal(matrix.columns).mean()) && extend(matrix, y);
}

bool NystromSolver::extend(const KernelOperator& matrix, const Matrix& y) {
  const std::size_t rank = factor_.rows();
  Panels features;
  Panels transposed;
  for (std::size_t first = 0; first < matrix.rows.count; first += rows_at_once) {
    if (stop_ && stop_()) return false;
    const std::size_t count = std::min(rows_at_once, matrix.rows.count - first);
    map({matrix.kernel, slice(matrix.rows, first, count), matrix.columns}, features);
    transposed.reshape(Shape::full, gram_.rows(), count);
    numerics::transpose(features, 0, transposed, 1, parallel_for);
    for (std::size_t i = 0; i < count; ++i) {
      transposed(0, i) = 1;
      for (Eigen::Index j = 0; j < y.cols(); ++j) transposed(1 + rank + j, i) = y(first + i, j) - means_[j];
      const double root = std::sqrt(matrix.weight_of(first + i));
      for (std::size_t k = 0; root != 1 && k < gram_.rows(); ++k) transposed(k, i) *= root;
    }
    numerics::add_product(gram_, transposed, transposed, parallel_for);
  }
  const std::optional<Solution> solution = truncated(rank);
  if (solution) solution_ = *solution;
  return solution.has_value();
}

std::optional<Solution> NystromSolver::truncated(std::size_t rank) const {
  Panels normal;
  normal.assign_zeros(Shape::lower, 1 + rank, 1 + rank);
  numerics::copy_triangle(gram_, 0, 1 + rank, normal);
  // The bias is not penalized.
  for (std::size_t i = 1; i <= rank; ++i) normal(i, i) += 1 / gamma_;
  if (!numerics::factorize(normal, loop_for(rank))) return {};
  const auto right = [&](Eigen::Index i, Eigen::Index j) { return gram_(1 + factor_.rows() + j, i); };
  const Matrix weights = cholesky_solve(normal, Matrix::NullaryExpr(1 + rank, means_.size(), right));
  Matrix padded = Matrix::Zero(factor_.rows(), means_.size());
  padded.topRows(rank) = weights.bottomRows(rank);
  Solution solution{back_substitute(factor_, padded).topRows(rank), means_ + weights.row(0)};
  if (!solution.alpha.allFinite()) return {};
  return solution;
}

double NystromSolver::residual_variance(const KernelOperator& matrix) const {
  Panels features;
  map(matrix, features);
  Vector explained(matrix.rows.count);
  numerics::square_rows(features, span_of(explained));
  return (matrix.kernel.diagonal(matrix.rows) - explained).mean();
}

void NystromSolver::map(const KernelOperator& matrix, Panels& features) const {
  matrix.store(Shape::full, features);
  numerics::solve_rows(factor_, features, parallel_for);
}

}  // namespace flockfit::solve
