#pragma once

#include <cstdint>

#include "model/large/cells.hpp"
#include "solve/bound_kernel.hpp"

namespace flockfit::model {

/// Cuts scaled rows into overlapping Voronoi cells, and fits an exact LS-SVM in each. A row joins the cells of its
/// nearest few anchors, so a point near a border still has its neighbours.
class LocalFit {
 public:
  /// Further targets, one row for each row of `x`. A fit of the first `known` rows is subtracted from the later ones.
  struct HoldOut {
    std::size_t known;
    Matrix residuals;
  };

  /// `kernel`, `x` and the rows' `weights`, which may be empty, must outlive it. Its solvers use at most `bytes`.
  LocalFit(const solve::BoundKernel& kernel, const Matrix& x, const Vector& weights, double gamma, double bytes,
           std::uint64_t seed);

  /// The memory of an object and its result, apart from the solvers'.
  [[nodiscard]] static double bytes_for(std::size_t rows, std::size_t columns);

  /// Those of `rows` that fall in the first `cell_count` cells, which are a random sample of all.
  [[nodiscard]] Indices rows_in_first(std::size_t cell_count, const Indices& rows) const;

  /// Fits the first `cell_count` cells to `y`, the targets of the first rows of `x`. The other cells stay empty, as do
  /// those that remain after an interrupt. A hold-out comes from the same factors.
  [[nodiscard]] Cells fit(std::size_t cell_count, const Matrix& y, HoldOut* hold_out = nullptr) const;

 private:
  const solve::BoundKernel& kernel_;
  const Matrix& x_;
  const Vector& weights_;
  double gamma_;
  double bytes_;
  Matrix anchors_;
  std::size_t cells_per_row_;
  /// `cells_per_row_` for each row, the nearest first.
  Indices nearest_cells_;
};

}  // namespace flockfit::model
