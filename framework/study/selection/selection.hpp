#pragma once

#include <vector>

#include "report/results.hpp"
#include "study/job.hpp"

namespace flockfit::study {

/// `tune` and `assess` for a pipeline that selects features. Adds a model for each point of the front, and how often
/// each feature is chosen in search.repeats.
[[nodiscard]] report::RunResult select_features(const Context& context, const std::vector<data::Dataset>& forms);

}  // namespace flockfit::study
