#pragma once

#include "tune/tuning.hpp"

namespace flockfit::tune {

/// With search.repeats: the share of the searches that chose each feature, the largest first. `first` is one of them,
/// and gets a note about the others.
[[nodiscard]] std::vector<Named> selection_stability(const FitPlan& plan, const search::Context& context, Tuned& first);

}  // namespace flockfit::tune
