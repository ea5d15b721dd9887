#pragma once

#include <optional>
#include <vector>

#include "experiments/compare/attempt.hpp"

namespace flockfit::experiments {

/// Fills in the figures and tests of a comparison whose contenders have only their names. `rounds` has, for each
/// repeat, an attempt of every contender. For `noise_floor`, see `Arena`.
void analyse(Comparison& comparison, std::vector<std::vector<Attempt>> rounds, std::optional<double> noise_floor);

}  // namespace flockfit::experiments
