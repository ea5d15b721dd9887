#pragma once

#include <cstdint>
#include <vector>

#include "data/matrix.hpp"

namespace flockfit::tune {

struct Stack {
  /// Not negative, and summing to 1. A member that adds next to nothing has 0.
  Vector weights;
  /// Of the weighted sum. Each row's weights were fitted without that row.
  Matrix residuals;
};

/// Stacked regression (Breiman 1996) on the members' out-of-sample residuals, which are of the same rows. The weights
/// are averaged over bootstrap samples, so that a few rows cannot decide them. `row_weights` may be empty.
[[nodiscard]] Stack stack(const std::vector<Matrix>& residuals, const Vector& row_weights, std::uint64_t seed);

}  // namespace flockfit::tune
