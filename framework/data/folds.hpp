#pragma once

#include <cstdint>
#include <vector>

#include "data/options.hpp"
#include "data/samples.hpp"

namespace flockfit::data {

/// Positions among the samples, ascending.
struct Fold {
  Indices train;
  Indices held;
};

/// How a set of samples is validated.
struct Validation {
  ValidationMethod method = ValidationMethod::kfold;
  bool scale_per_fold = true;
  /// Empty for leave-one-out. In a rolling validation each `train` is the first so many samples.
  std::vector<Fold> folds;
  /// Whether the samples are in time order, so that each fold holds out a consecutive block.
  bool ordered = false;
};

/// Depends on nothing but its arguments. Throws InputError if the rows are too few for the folds.
[[nodiscard]] Validation plan_validation(const Samples& samples, const ValidationOptions& options, bool ordered,
                                         std::uint64_t seed);

/// Whether leave-one-out stays what it is for these samples although some are grouped. That holds if the groups are a
/// minority of equal rows: a search then takes one of each, and errors come from the other rows.
[[nodiscard]] bool leaves_out_single_rows(const Samples& samples, const ValidationOptions& options);

/// Whether there are folds, and each trains on the first so many samples, as in a rolling validation.
[[nodiscard]] bool train_on_first_rows(const std::vector<Fold>& folds);

/// At most `count` of the positions below `size`, ascending, that hold those of any smaller count with the same seed.
[[nodiscard]] Indices subsample(std::size_t size, std::size_t count, std::uint64_t seed);

}  // namespace flockfit::data
