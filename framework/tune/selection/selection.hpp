// What a fit that selects features adds to its result.
#pragma once

#include "tune/final_model.hpp"

namespace flockfit::tune {

/// The values that the model uses: none of a dropped feature's, and the weights if any on the front is not 0 or 1.
[[nodiscard]] std::vector<Named> used_parameters(const Choice& choice, const Front& front);

/// A trained model for each subset. `chosen` is that of the front's chosen subset.
[[nodiscard]] std::vector<FrontPoint> front_points(const FitPlan& plan, const Front& front,
                                                   const Calibration& calibration, const FinalModel& chosen);

/// With search.repeats: the share of the searches that chose each feature, the largest first. `first` is one of them,
/// and gets a note about the others.
[[nodiscard]] std::vector<Named> selection_stability(const FitPlan& plan, const search::Context& context, Tuned& first);

}  // namespace flockfit::tune
