#pragma once

#include "solve/bound_kernel.hpp"
#include "solve/dense.hpp"

namespace flockfit::solve {

/// The matrix K(rows, columns). Its entries are computed a tile at a time, and stored only on request.
struct KernelOperator {
  const BoundKernel& kernel;
  flockfit_rows rows;
  flockfit_rows columns;
  /// The squared distances between them, if they are known and the kernel needs nothing else.
  const Panels* distances = nullptr;
  /// Each row's weight in a fit, which only the dual and Nyström solvers take. Empty if all weigh 1.
  std::span<const double> row_weights;

  [[nodiscard]] double weight_of(std::size_t row) const { return row_weights.empty() ? 1 : row_weights[row]; }

  /// Stores the matrix, or its lower triangle. The entries are undefined if `stop` returned true.
  void store(Shape shape, Panels& matrix, const numerics::Stop& stop = {}) const;

  /// Stores the lower triangle of K + diag(ridge).
  void store_system(const Vector& ridge, Panels& system, const numerics::Stop& stop = {}) const;

  /// K x, without storing K. A row's result does not depend on the other rows.
  [[nodiscard]] Matrix times(const Matrix& x) const;

  /// The sum over the stored entries of weight * dK, for the derivative by each of the kernel's values.
  [[nodiscard]] Vector contract(const Panels& weights) const;

  /// For each row in turn, the `count` columns nearest to it in the kernel's feature space, the nearest first.
  [[nodiscard]] Indices nearest_columns(std::size_t count) const;
};

}  // namespace flockfit::solve
