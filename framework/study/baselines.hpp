#pragma once

#include <cstdint>
#include <vector>

#include "report/results.hpp"
#include "study/job.hpp"

namespace flockfit::study {

/// The rbf kernel with gamma = sigma = 1 and the pipeline's first scaling, on every feature.
[[nodiscard]] model::Design untuned_design(const Context& context, const data::Dataset& dataset);

/// The errors on `test` of ridge regression and the mean, which learn from `train`, and of these naive forecasts.
[[nodiscard]] std::vector<report::Baseline> simple_baselines(const data::Samples& train, const data::Samples& test,
                                                             const std::vector<data::NaiveForecast>& naive,
                                                             std::uint64_t seed);

/// Those and the untuned LS-SVM; none without test rows.
[[nodiscard]] std::vector<report::Baseline> baselines_of(const Context& context, const data::Dataset& dataset,
                                                         Notes& notes);

}  // namespace flockfit::study
