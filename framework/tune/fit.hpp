#pragma once

#include "tune/plan.hpp"
#include "tune/results.hpp"

namespace flockfit::tune {

/// Searches, calibrates and trains on the training rows, and only then measures the model on the test rows.
[[nodiscard]] FitResult fit(const FitPlan& plan, const search::Context& context);

}  // namespace flockfit::tune
