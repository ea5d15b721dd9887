#pragma once

#include <span>

#include "model/bound_kernel.hpp"
#include "numerics/loop.hpp"
#include "numerics/panels.hpp"

namespace flockfit::model {

[[nodiscard]] inline std::span<double> span_of(Vector& vector) {
  return {vector.data(), static_cast<std::size_t>(vector.size())};
}

[[nodiscard]] inline std::span<const double> span_of(const Vector& vector) {
  return {vector.data(), static_cast<std::size_t>(vector.size())};
}

/// Threads share the work on a matrix that has enough rows to pay for it.
[[nodiscard]] numerics::Loop loop_for(std::size_t rows);

/// Copies an Eigen matrix or expression into full panels.
template <class Real, class Source>
void pack(const Source& source, numerics::Panels<Real>& panels) {
  panels.reshape(numerics::Shape::full, source.rows(), source.cols());
  for (std::size_t index = 0; index < panels.panel_count(); ++index) {
    const std::size_t height = panels.height(index);
    Eigen::Map<Eigen::MatrixX<Real>, 0, Eigen::OuterStride<numerics::panel_height>>(panels.panel(index), height,
                                                                                    source.cols()) =
        source.middleRows(index * numerics::panel_height, height).template cast<Real>();
  }
}

/// K(rows, columns), computed a panel at a time when it is needed.
struct KernelMatrix {
  const BoundKernel& kernel;
  flockfit_rows rows;
  flockfit_rows columns;
  /// The squared distances between them, if they are known and the kernel needs nothing else.
  const numerics::Panels<double>* distances = nullptr;

  [[nodiscard]] std::size_t panel_count() const;
  [[nodiscard]] flockfit_rows panel_rows(std::size_t index) const;

  /// Writes columns [from, to) of a panel to `tile`.
  void fill(std::size_t index, std::size_t from, std::size_t to, double* tile) const;

  /// Stores the matrix, or with Shape::lower the blocks that hold that triangle.
  void store(numerics::Shape shape, numerics::Panels<double>& matrix) const;

  /// Stores the lower triangle of K + diag(ridge).
  void store_system(const Vector& ridge, numerics::Panels<double>& system) const;

  /// K x, without storing K. A row's sum does not depend on the other rows.
  [[nodiscard]] Vector times(const Vector& x) const;

  /// The sum over the stored entries of weight * dK, by each of the kernel's values.
  [[nodiscard]] Vector contract(const numerics::Panels<double>& weights) const;
};

}  // namespace flockfit::model
