// Joins Eigen's matrices to the panels that `numerics` works on.
#pragma once

#include <span>

#include "base/parallel.hpp"
#include "data/matrix.hpp"
#include "numerics/loop.hpp"
#include "numerics/panels.hpp"

namespace flockfit::solve {

using Panels = numerics::Panels<double>;
using numerics::Shape;

/// One column of a matrix, or the whole of a vector.
template <class Dense>
[[nodiscard]] auto span_of(Dense& dense, Eigen::Index column = 0) {
  return std::span(dense.data() + column * dense.rows(), static_cast<std::size_t>(dense.rows()));
}

/// Threads share the work on a matrix that has enough rows to pay for it.
[[nodiscard]] inline numerics::Loop loop_for(std::size_t rows) {
  return rows > 5 * numerics::panel_height ? parallel_for : numerics::in_turn;
}

/// Copies an Eigen matrix or expression into full panels.
template <class Source>
void pack(const Source& source, Panels& panels) {
  using Panel = Eigen::Map<Matrix, 0, Eigen::OuterStride<numerics::panel_height>>;
  panels.reshape(Shape::full, source.rows(), source.cols());
  for (std::size_t index = 0; index < panels.panel_count(); ++index) {
    const std::size_t height = panels.height(index);
    Panel(panels.panel(index), height, source.cols()) = source.middleRows(index * numerics::panel_height, height);
  }
}

/// matrix += left right'.
void add_outer_products(Panels& matrix, const Matrix& left, const Matrix& right);

/// Replaces a symmetric matrix M by the Cholesky factor of M + ridge I. False if that is not positive definite.
/// With M = F'F this is ridge regression on the features F.
[[nodiscard]] bool factorize_ridge(Panels& matrix, double ridge);

/// L^-1 x, L'^-1 x and (L L')^-1 x.
[[nodiscard]] Matrix forward_substitute(const Panels& factor, Matrix x);
[[nodiscard]] Matrix back_substitute(const Panels& factor, Matrix x);
[[nodiscard]] Matrix cholesky_solve(const Panels& factor, Matrix x);

/// log det (L L').
[[nodiscard]] double log_determinant_of(const Panels& factor);

}  // namespace flockfit::solve
