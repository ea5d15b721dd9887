// The charts of each result. A chart that does not apply to a result is left out or has no points.
#pragma once

#include <string>
#include <vector>

#include "experiments/compare/standings.hpp"
#include "report/results.hpp"

namespace flockfit::report {

/// The test rows' forecasts over time with their intervals, and the error at each step of the horizon.
[[nodiscard]] std::vector<Chart> forecast_charts(const FitResult& result);
[[nodiscard]] std::vector<Chart> forecast_charts(const BacktestResult& result);

/// Predicted against actual values, the residuals, and their distribution.
[[nodiscard]] std::vector<Chart> error_charts(const FitResult& result);
[[nodiscard]] std::vector<Chart> error_charts(const BacktestResult& result);

/// The ROC curves and the calibration of the probabilities.
[[nodiscard]] std::vector<Chart> class_charts(const FitResult& result);

/// The Pareto front of feature subsets, how often each feature was chosen, and its importance.
[[nodiscard]] std::vector<Chart> feature_charts(const FitResult& result);

/// The effect of each important feature, and a map of the strongest pair.
[[nodiscard]] std::vector<Chart> effect_charts(const FitResult& result);

/// The convergence, and a heat map of the score if two parameters were searched.
[[nodiscard]] std::vector<Chart> search_charts(const SearchResult& search);

/// For an ensemble, the convergence of each member's searches takes their place.
[[nodiscard]] std::vector<Chart> search_charts(const FitResult& result);

/// An infeasible point counts as a failed evaluation.
[[nodiscard]] std::vector<Chart> search_charts(const ProblemResult& result);

[[nodiscard]] Chart front_chart(const ProblemResult& result);

/// The optimizers' final scores, their convergence and their diversity. If it is one of many, the titles name it.
[[nodiscard]] std::vector<Chart> score_charts(const Comparison& comparison, bool is_one_of_many);

/// The critical-difference diagram.
[[nodiscard]] Chart rank_chart(const std::vector<Contender>& contenders, const experiments::Standings& standings,
                               const std::string& title);

}  // namespace flockfit::report
