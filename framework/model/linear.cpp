#include "model/linear.hpp"

#include "model/bound_kernel.hpp"

namespace flockfit::model {

std::optional<Vector> linear_weights(const Regressor& regressor) {
  const BoundKernel kernel(*regressor.kernel, regressor.values);
  const Matrix& centres = regressor.centres;
  const auto columns = static_cast<std::size_t>(centres.cols());
  // The host knows no kernel by name. The dot product is the one whose feature map changes nothing.
  if (!regressor.cells.list.empty() || !kernel.plugin().has_feature_map() ||
      kernel.plugin().mapped_dimensions(kernel.values(), columns) != columns ||
      kernel.map(rows_of(centres)) != centres) {
    return std::nullopt;
  }
  return Vector(centres.transpose() * regressor.alpha);
}

}  // namespace flockfit::model
