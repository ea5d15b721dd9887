// What to do when the best value of a parameter lies on the edge of its range.
#pragma once

#include "base/text.hpp"
#include "tune/model_objective.hpp"

namespace flockfit::tune {

/// Widens each range that holds the candidate's value on an edge which can move. False if there is none.
bool widen_ranges(model::Design& design, const model::Candidate& candidate);

/// A warning for each bound beyond which the score is clearly better. The extra scores do not change the candidate.
[[nodiscard]] Notes limiting_bounds(const ModelObjective& objective, const model::Candidate& candidate, double score,
                                    bool expanding);

}  // namespace flockfit::tune
