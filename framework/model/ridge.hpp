#pragma once

#include <cstdint>

#include "data/samples.hpp"

namespace flockfit::model {

/// Predicts `x` by ridge regression on the standardized features of `train`. Generalized cross-validation chooses the
/// penalty. It is only a baseline, so on a large table it learns from a sample of the rows.
[[nodiscard]] Matrix ridge_predictions(const data::Samples& train, const Matrix& x, std::uint64_t seed);

}  // namespace flockfit::model
