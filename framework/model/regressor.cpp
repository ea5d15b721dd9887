#include "model/regressor.hpp"

#include "base/parallel.hpp"
#include "model/kernel_matrix.hpp"

namespace flockfit::model {

Vector Regressor::predict(const Matrix& x) const {
  const BoundKernel bound(*kernel, values);
  // With a short feature map, the centres add up to one weight for each of its coordinates.
  const bool primal = bound.prefers_primal(centres.rows(), centres.cols());
  const Vector weights = primal ? Vector(bound.map(rows_of(centres)).transpose() * alpha) : Vector();
  Vector predicted(x.rows());
  parallel_blocks(x.rows(), 4 * numerics::panel_height, [&](std::size_t first, std::size_t size) {
    const Matrix block = data::scaled(scaling, x.middleRows(first, size));
    Vector sums = Vector::Zero(size);
    if (primal) {
      const Matrix mapped = bound.map(rows_of(block));
      for (Eigen::Index k = 0; k < weights.size(); ++k) sums += weights[k] * mapped.col(k);
    } else {
      sums = KernelMatrix{bound, rows_of(block), rows_of(centres)}.times(alpha);
    }
    if (sums.hasNaN()) bound.require_numbers(rows_of(block), rows_of(centres));
    predicted.segment(first, size) = sums.array() + bias;
  });
  if (!cells.list.empty()) predicted += cells.correction(bound, data::scaled(scaling, x));
  return predicted;
}

std::string Regressor::formula() const {
  return kernel->formula(BoundKernel(*kernel, values).values(), centres.cols());
}

}  // namespace flockfit::model
