// The charts of a selection. Each has no points where it does not apply.
#pragma once

#include "report/results.hpp"

namespace flockfit::report {

/// Each point's validation and test error, beside those of all features.
[[nodiscard]] Chart subset_chart(const FitResult& result);

/// The chosen columns, over the mean of a table's spectra.
[[nodiscard]] Chart spectrum_chart(const FitResult& result);

}  // namespace flockfit::report
