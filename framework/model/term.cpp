#include "model/term.hpp"

#include "model/predictor.hpp"

namespace flockfit::model {

Matrix Term::evaluate(const Matrix& x) const {
  return Predictor({this, 1}).outputs(x);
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
