#pragma once

#include <cstdint>
#include <vector>

#include "model/bound_kernel.hpp"
#include "model/large/cells.hpp"

namespace flockfit::model {

/// Cuts scaled rows into overlapping cells, and fits them. Each row joins the cells of its nearest few anchors, so a
/// point near a border still has its neighbours.
class LocalFit {
 public:
  /// `kernel` and `x` must outlive it. It solves within `bytes`.
  LocalFit(const BoundKernel& kernel, const Matrix& x, double gamma, double bytes, std::uint64_t seed);

  /// Of an object for this many rows and its result, without what it solves.
  [[nodiscard]] static double bytes_for(std::size_t rows, std::size_t columns);

  /// Those of `rows` that fall in the first `cell_count` cells, which are a random sample of all.
  [[nodiscard]] Indices rows_in_first(std::size_t cell_count, const Indices& rows) const;

  /// Fits the first `cell_count` cells to the targets of `rows`. Any other corrects nothing, nor does one that
  /// Ctrl-C came before.
  [[nodiscard]] Cells fit(std::size_t cell_count, const Vector& y, const Indices& rows) const;

 private:
  const BoundKernel& kernel_;
  const Matrix& x_;
  double gamma_;
  double bytes_;
  Matrix anchors_;
  std::size_t homes_each_;
  /// `homes_each_` for each row, the nearest first.
  Indices homes_;
};

}  // namespace flockfit::model
