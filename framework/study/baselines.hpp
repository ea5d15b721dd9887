#pragma once

#include <vector>

#include "report/results.hpp"
#include "study/job.hpp"

namespace flockfit::study {

/// The rbf kernel with gamma = sigma = 1 and the pipeline's first scaling, on every feature.
[[nodiscard]] model::Design untuned_design(const Context& context, const data::Dataset& dataset);

/// The test errors of the untuned LS-SVM, the training mean and a series' naive forecasts; none without test rows.
[[nodiscard]] std::vector<report::Baseline> baselines_of(const Context& context, const data::Dataset& dataset,
                                                         Notes& notes);

}  // namespace flockfit::study
