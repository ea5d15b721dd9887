#include "model/term.hpp"

#include "base/parallel.hpp"
#include "solve/kernel_operator.hpp"

namespace flockfit::model {

Matrix Term::predict(const Matrix& x) const {
  const solve::BoundKernel bound(*kernel, values);
  // With a short feature map, the primal form is cheaper: one coefficient for each of the map's coordinates.
  const bool primal = bound.prefers_primal(centres.rows(), centres.cols());
  const Matrix mapped_centres = primal ? bound.map(solve::rows_of(centres)) : Matrix();
  std::vector<Vector> coefficients;
  for (const auto& column : alpha.colwise()) {
    coefficients.push_back(primal ? Vector(mapped_centres.transpose() * column) : Vector(column));
  }
  Matrix predicted = Matrix::Zero(x.rows(), alpha.cols());
  parallel_blocks(x.rows(), 4 * numerics::panel_height, [&](std::size_t first, std::size_t size) {
    const Matrix block = data::scaled(scaling, x.middleRows(first, size));
    const Matrix mapped = primal ? bound.map(solve::rows_of(block)) : Matrix();
    for (Eigen::Index output = 0; output < alpha.cols(); ++output) {
      auto sums = predicted.col(output).segment(first, size);
      if (!primal)
        sums = solve::KernelOperator{bound, solve::rows_of(block), solve::rows_of(centres)}.times(coefficients[output]);
      for (Eigen::Index k = 0; k < mapped.cols(); ++k) sums += coefficients[output][k] * mapped.col(k);
      if (sums.hasNaN()) bound.require_numbers(solve::rows_of(block), solve::rows_of(centres));
      sums.array() += bias[output];
    }
  });
  if (!cells.list.empty()) predicted.col(0) += cells.correction(bound, data::scaled(scaling, x));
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
