#pragma once

#include <vector>

#include "report/results.hpp"
#include "study/tuning.hpp"

namespace flockfit::study {

/// Trains the chosen model on every training row, and only then looks at the test rows. The result points into
/// `forms`, of which the first gives the baselines.
[[nodiscard]] report::RunResult assess(const Context& context, const std::vector<data::Dataset>& forms, Tuned tuned);

}  // namespace flockfit::study
