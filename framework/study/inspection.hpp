#pragma once

#include <string>

#include "study/job.hpp"

namespace flockfit::study {

/// How a pipeline is understood: its data, what would be searched, and its text with every default. Runs no search.
[[nodiscard]] std::string describe_pipeline(const Job& job, bool as_json);

}  // namespace flockfit::study
