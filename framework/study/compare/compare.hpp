#pragma once

#include "study/job.hpp"

namespace flockfit::study {

/// The command `compare`: every optimizer gets the same folds, seeds and budget.
[[nodiscard]] Outcome compare(const Job& job);

}  // namespace flockfit::study
