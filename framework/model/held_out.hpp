#pragma once

#include <cstdint>

#include "data/folds.hpp"

namespace flockfit::model {

/// Out-of-sample errors, and how they were made.
struct HeldOut {
  /// `loo` leaves out one row at a time, or its whole group if it has one. With `rolling`, `kfold` and `holdout`, a row
  /// is predicted from the training rows of its fold. An approximated model makes one `holdout` fold of its own.
  ValidationMethod method = ValidationMethod::loo;
  /// Positions among the samples, ascending.
  Indices rows;
  /// For each of those rows, y minus its prediction. There is a column for each target.
  Matrix residuals = Matrix(0, 1);
};

/// Enough of `pool` to estimate errors from, ascending. In time order they are those that the folds hold out. Otherwise
/// they are about 2,000 drawn at random, in whole groups.
[[nodiscard]] Indices rows_to_hold_out(const data::Samples& samples, const data::Validation& validation,
                                       const Indices& pool, std::uint64_t seed);

/// Whether rows must be held out by the validation's folds. In time order, leave-one-out would leak a row's target
/// through its neighbours.
[[nodiscard]] bool follows_time(const data::Validation& validation);

/// `rows` and all others that share a group with one of them, ascending.
[[nodiscard]] Indices with_their_groups(const data::Samples& samples, const Indices& rows);

/// Set operations on ascending positions.
[[nodiscard]] Indices intersection(const Indices& a, const Indices& b);
[[nodiscard]] Indices difference(const Indices& a, const Indices& b);

}  // namespace flockfit::model
