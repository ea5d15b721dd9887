// Folds whose held rows a search never sees, so that errors on them are honest.
#pragma once

#include <set>

#include "tune/plan.hpp"

namespace flockfit::tune {

/// Rows with the same key give each other away: those of a group, and a series' forecasts of one value.
[[nodiscard]] double related_rows_key(const data::Samples& samples, std::size_t row);
[[nodiscard]] std::set<double> related_rows_keys(const data::Samples& samples, const Indices& rows);

/// Each fold's `train` is searched, and its `held` rows give errors. There are only as many as enough errors take.
[[nodiscard]] std::vector<data::Fold> calibration_folds(const FitPlan& plan, const data::Validation& validation);

/// The same for the members of an ensemble, with at most ensemble.folds folds.
[[nodiscard]] std::vector<data::Fold> ensemble_folds(const FitPlan& plan, const data::Validation& validation);

}  // namespace flockfit::tune
