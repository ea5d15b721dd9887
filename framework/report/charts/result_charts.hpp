// The charts of each result. A chart that does not apply to a result is left out or has no points.
#pragma once

#include <vector>

#include "report/results.hpp"

namespace flockfit::report {

/// The test rows' forecasts over time with their intervals, and the error at each step of the horizon.
[[nodiscard]] std::vector<Chart> forecast_charts(const FitResult& result);
[[nodiscard]] std::vector<Chart> forecast_charts(const BacktestResult& result);

/// Predicted against actual values, the residuals, and their distribution.
[[nodiscard]] std::vector<Chart> error_charts(const FitResult& result);
[[nodiscard]] std::vector<Chart> error_charts(const BacktestResult& result);

/// The convergence, and a heat map of the score if two parameters were searched.
[[nodiscard]] std::vector<Chart> search_charts(const SearchResult& search);

/// The Pareto front of feature subsets, how often each feature was chosen, and its importance.
[[nodiscard]] std::vector<Chart> feature_charts(const FitResult& result);

[[nodiscard]] Chart front_chart(const ProblemResult& result);

/// The optimizers' final scores and their convergence.
[[nodiscard]] std::vector<Chart> score_charts(const Comparison& comparison);

}  // namespace flockfit::report
