#pragma once

#include <cstdint>
#include <vector>

#include "tune/plan.hpp"
#include "tune/results.hpp"

namespace flockfit::tune {

/// The rbf kernel with gamma = sigma = 1 and the pipeline's first scaling, on every feature.
[[nodiscard]] model::Design untuned_design(const FitPlan& plan);

/// The errors on `test` of the mean of `train`, and of these naive forecasts.
[[nodiscard]] std::vector<Baseline> naive_baselines(const data::Samples& train, const data::Samples& test,
                                                    const std::vector<data::NaiveForecast>& naive);

/// Those, ridge regression and the untuned LS-SVM; none without test rows.
[[nodiscard]] std::vector<Baseline> baselines_of(const FitPlan& plan, Notes& notes);

}  // namespace flockfit::tune
