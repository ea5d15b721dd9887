#include "model/term.hpp"

#include "base/parallel.hpp"
#include "solve/kernel_operator.hpp"

namespace flockfit::model {

Matrix Term::evaluate(const Matrix& x) const {
  const solve::BoundKernel bound(*kernel, values);
  // With a short feature map, the primal form is cheaper: one coefficient for each of the map's coordinates.
  const bool primal = bound.prefers_primal(centres.rows(), centres.cols());
  const Matrix coefficients = primal ? Matrix(bound.map(solve::rows_of(centres)).transpose() * alpha) : Matrix();
  Matrix predicted = Matrix::Zero(x.rows(), alpha.cols());
  parallel_blocks(x.rows(), 4 * numerics::panel_height, [&](std::size_t first, std::size_t size) {
    const Matrix block = inputs(x.middleRows(first, size));
    auto sums = predicted.middleRows(first, size);
    if (primal) {
      // A matrix product would round a row differently according to its place in the block.
      const Matrix mapped = bound.map(solve::rows_of(block));
      for (Eigen::Index j = 0; j < sums.cols(); ++j) {
        for (Eigen::Index k = 0; k < mapped.cols(); ++k) sums.col(j) += coefficients(k, j) * mapped.col(k);
      }
    } else {
      sums = solve::KernelOperator{bound, solve::rows_of(block), solve::rows_of(centres)}.times(alpha);
    }
    if (sums.hasNaN()) bound.require_numbers(solve::rows_of(block), solve::rows_of(centres));
    sums.rowwise() += bias.transpose();
  });
  if (!cells.list.empty()) predicted += cells.correction(bound, inputs(x));
  return predicted;
}

std::string Term::formula() const {
  return kernel->formula(solve::BoundKernel(*kernel, values).values(), centres.cols());
}

std::optional<Matrix> Term::linear_weights() const {
  const solve::BoundKernel bound(*kernel, values);
  const auto columns = static_cast<std::size_t>(centres.cols());
  // The host knows no kernel by name, so the dot product is recognized by its feature map, which is the identity.
  if (!cells.list.empty() || !kernel->has_feature_map() ||
      kernel->mapped_dimensions(bound.values(), columns) != columns || bound.map(solve::rows_of(centres)) != centres) {
    return std::nullopt;
  }
  return Matrix(centres.transpose() * alpha);
}

}  // namespace flockfit::model
