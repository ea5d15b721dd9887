#pragma once

#include <cstdint>

#include "data/samples.hpp"

namespace flockfit::model {

/// What ridge regression on the standardized features of `train` predicts of its y for `x`. Generalized
/// cross-validation chooses the penalty. It is a yardstick, so on a large table it learns from a sample of the rows.
[[nodiscard]] Matrix ridge_predictions(const data::Samples& train, const Matrix& x, std::uint64_t seed);

}  // namespace flockfit::model
