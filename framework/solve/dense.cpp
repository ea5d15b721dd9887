#include "solve/dense.hpp"

#include <cmath>
#include <utility>

#include "numerics/cholesky.hpp"
#include "numerics/products.hpp"

namespace flockfit::solve {
namespace {

/// From this many columns on, one pass over the factor for all of them beats a pass for each.
constexpr Eigen::Index many_columns = 4;

/// Calls solve(rows) on the transpose of `x`.
template <class Solve>
Matrix solve_as_rows(Matrix x, const Solve& solve) {
  Panels rows;
  pack(x.transpose(), rows);
  solve(rows);
  for (Eigen::Index j = 0; j < x.cols(); ++j) {
    x.col(j) = Vector::Map(&rows(j, 0), x.rows(), Eigen::InnerStride<numerics::panel_height>());
  }
  return x;
}

}  // namespace

void add_outer_products(Panels& matrix, const Matrix& left, const Matrix& right) {
  Panels packed_left;
  Panels packed_right;
  pack(left, packed_left);
  pack(right, packed_right);
  numerics::add_product(matrix, packed_left, packed_right, loop_for(matrix.rows()));
}

bool factorize_ridge(Panels& matrix, double ridge) {
  for (std::size_t i = 0; i < matrix.rows(); ++i) matrix(i, i) += ridge;
  return numerics::factorize(matrix, loop_for(matrix.rows()));
}

Matrix forward_substitute(const Panels& factor, Matrix x) {
  if (x.cols() >= many_columns)
    return solve_as_rows(std::move(x), [&](Panels& rows) { numerics::solve_rows(factor, rows); });
  for (Eigen::Index j = 1; j < x.cols(); j += 2) numerics::solve_lower(factor, span_of(x, j - 1), span_of(x, j));
  if (x.cols() % 2 == 1) numerics::solve_lower(factor, span_of(x, x.cols() - 1));
  return x;
}

Matrix back_substitute(const Panels& factor, Matrix x) {
  if (x.cols() >= many_columns)
    return solve_as_rows(std::move(x), [&](Panels& rows) { numerics::solve_rows_transposed(factor, rows); });
  for (Eigen::Index j = 0; j < x.cols(); ++j) numerics::solve_upper(factor, span_of(x, j));
  return x;
}

Matrix cholesky_solve(const Panels& factor, Matrix x) {
  return back_substitute(factor, forward_substitute(factor, std::move(x)));
}

double log_determinant_of(const Panels& factor) {
  double sum = 0;
  for (std::size_t i = 0; i < factor.rows(); ++i) sum += std::log(factor(i, i));
  return 2 * sum;
}

}  // namespace flockfit::solve
