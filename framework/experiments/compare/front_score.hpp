#pragma once

#include <vector>

#include "experiments/compare/attempt.hpp"

namespace flockfit::experiments {

/// Gives searches with several objectives one score: the share of a box that their front leaves undominated, which is
/// 1 less the normalized hypervolume. The box spans the final fronts of all the attempts and a tenth more. Each
/// attempt's advances become that score at the checkpoints.
void score_fronts(const std::vector<Attempt*>& attempts, const std::vector<std::size_t>& checkpoints);

}  // namespace flockfit::experiments
