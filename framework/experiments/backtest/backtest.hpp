#pragma once

#include "experiments/backtest/result.hpp"
#include "tune/plan.hpp"

namespace flockfit::experiments {

/// Forecasts from each origin of a series' test period with a model of the window before it. The search is repeated
/// after every `retune_every` values, or never for 0. Absent after a stop request.
[[nodiscard]] std::optional<BacktestResult> backtest(const tune::FitPlan& plan, std::size_t retune_every,
                                                     const search::Context& context);

}  // namespace flockfit::experiments
