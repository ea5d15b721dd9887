#pragma once

#include "study/job.hpp"

namespace flockfit::study {

/// The commands `run` and `fit`.
[[nodiscard]] Outcome run(const Job& job);

}  // namespace flockfit::study
