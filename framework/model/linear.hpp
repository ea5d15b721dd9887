#pragma once

#include <optional>

#include "model/regressor.hpp"

namespace flockfit::model {

/// If the kernel is the dot product, the w for which the regressor is w . (scaled x) + bias.
[[nodiscard]] std::optional<Vector> linear_weights(const Regressor& regressor);

}  // namespace flockfit::model
