#pragma once

#include "study/job.hpp"

namespace flockfit::study {

/// The command `backtest`: forecasts from each origin of the test period with a model of the window before it.
[[nodiscard]] Outcome backtest(const Job& job);

}  // namespace flockfit::study
