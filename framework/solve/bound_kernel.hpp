#pragma once

#include <vector>

#include "data/matrix.hpp"
#include "host/kernel.hpp"

namespace flockfit::solve {

[[nodiscard]] inline flockfit_rows rows_of(const Matrix& x) {
  return host::rows_view(x.data(), x.rows(), x.cols(), x.rows());
}

[[nodiscard]] inline flockfit_rows slice(const flockfit_rows& rows, std::size_t first, std::size_t count) {
  return host::rows_view(rows.values + first, count, rows.columns, rows.stride);
}

[[nodiscard]] inline Eigen::Map<const Matrix, 0, Eigen::OuterStride<>> cells_of(const flockfit_rows& rows) {
  return {rows.values, static_cast<Eigen::Index>(rows.count), static_cast<Eigen::Index>(rows.columns),
          Eigen::OuterStride<>(static_cast<Eigen::Index>(rows.stride))};
}

/// For each of a kernel's parameters: one number, or one for each column.
using KernelValues = std::vector<std::vector<double>>;

/// A kernel at given values of its parameters. Both must outlive it.
class BoundKernel {
 public:
  BoundKernel(const host::Kernel& kernel, const KernelValues& values);

  [[nodiscard]] const host::Kernel& plugin() const { return kernel_; }
  [[nodiscard]] host::Kernel::Values values() const { return pointers_.data(); }

  /// Sets tile[j * stride + i] to K(row i of a, row j of b).
  void fill(const flockfit_rows& a, const flockfit_rows& b, double* tile, std::size_t stride) const {
    kernel_.fill(values(), a, b, tile, stride);
  }

  /// K(x, x) for each row.
  [[nodiscard]] Vector diagonal(const flockfit_rows& rows) const;

  /// The sum of weights[j * stride + i] * dK(a_i, b_j), for the derivative by each of the kernel's values.
  [[nodiscard]] Vector contract(const flockfit_rows& a, const flockfit_rows& b, const double* weights,
                                std::size_t stride) const;

  /// Whether the kernel has a feature map so short that the primal form is the cheaper one for such a table.
  [[nodiscard]] bool prefers_primal(std::size_t rows, std::size_t columns) const;

  /// The feature map of each row.
  [[nodiscard]] Matrix map(const flockfit_rows& rows) const;

  /// Throws Failure, naming the plugin, if it returns NaN for these rows and no overflow explains that.
  void require_numbers(const flockfit_rows& a, const flockfit_rows& b) const;

 private:
  const host::Kernel& kernel_;
  const KernelValues& values_;
  std::vector<const double*> pointers_;
};

}  // namespace flockfit::solve
