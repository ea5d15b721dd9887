#include "model/term.hpp"

#include "base/parallel.hpp"
#include "model/predictor.hpp"

namespace flockfit::model {

Matrix Term::evaluate(const Matrix& x) const {
  const TermEvaluator evaluator(*this);
  Matrix predicted(x.rows(), alpha.cols());
  parallel_blocks(x.rows(), TermEvaluator::block_rows, [&](std::size_t first, std::size_t size) {
    predicted.middleRows(first, size) = evaluator.global_part(inputs(x.middleRows(first, size)));
  });
  if (!cells.list.empty()) predicted += evaluator.local_part(x);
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
