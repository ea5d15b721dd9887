// Outer folds: a search never sees their held-out rows, so the errors on them are unbiased.
#pragma once

#include <set>

#include "tune/plan.hpp"

namespace flockfit::tune {

/// Rows with the same key leak each other's targets: those of one group, and a series' forecasts of one value.
[[nodiscard]] double related_rows_key(const data::Samples& samples, std::size_t row);
[[nodiscard]] std::set<double> related_rows_keys(const data::Samples& samples, const Indices& rows);

/// The number of different keys.
[[nodiscard]] std::size_t unrelated_units(const data::Samples& samples);

/// Each fold's `train` is searched, and its `held` rows give errors. Returns only as many folds as it takes to hold out
/// `policy::enough_held_out_rows`.
[[nodiscard]] std::vector<data::Fold> calibration_folds(const FitPlan& plan, const data::Validation& validation);

/// The same for the members of an ensemble, with at most ensemble.folds folds.
[[nodiscard]] std::vector<data::Fold> ensemble_folds(const FitPlan& plan, const data::Validation& validation);

}  // namespace flockfit::tune
