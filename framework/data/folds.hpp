// Splits rows into validation folds, and into training and test rows.
#pragma once

#include <cstdint>
#include <vector>

#include "data/matrix.hpp"
#include "data/options.hpp"
#include "data/samples.hpp"

namespace flockfit::data {

/// The training and held-out samples of one fold, as ascending positions.
struct Fold {
  Indices train;
  Indices held;
};

/// How a set of samples is validated.
struct Validation {
  ValidationMethod method = ValidationMethod::kfold;
  bool scale_per_fold = true;
  /// Empty for leave-one-out. In a rolling validation each `train` is a prefix of the samples.
  std::vector<Fold> folds;
  /// Whether the samples are in time order, so that each fold holds out a consecutive block.
  bool ordered = false;
};

/// Depends on nothing but its arguments. Throws InputError if the rows are too few for the folds.
[[nodiscard]] Validation plan_validation(const Samples& samples, const ValidationOptions& options, bool ordered,
                                         std::uint64_t seed);

/// Whether plain leave-one-out is valid although some samples are grouped. It is if the groups are only duplicates and
/// hold a minority of the rows: the search keeps one row of each, and errors are measured on the ungrouped rows.
[[nodiscard]] bool leaves_out_single_rows(const Samples& samples, const ValidationOptions& options);

/// Whether there are folds and each trains on a prefix of the samples, as in a rolling validation.
[[nodiscard]] bool train_on_first_rows(const std::vector<Fold>& folds);

/// A random `count` of the positions below `size`, ascending. For one seed, each subsample contains all smaller ones.
[[nodiscard]] Indices subsample(std::size_t size, std::size_t count, std::uint64_t seed);

/// The same among the rows of `pool`, in their order.
[[nodiscard]] Indices subsample_of(const Indices& pool, std::size_t count, std::uint64_t seed);

/// Positions of a table's rows.
struct TestSplit {
  Indices train;
  Indices test;
};

/// A random split that keeps groups whole. Both parts keep the order of `rows`. `groups` is empty, or has a number
/// below its size for each of the table's rows.
[[nodiscard]] TestSplit split_at_random(const Indices& rows, const Indices& groups, double fraction,
                                        std::uint64_t seed);

/// The same, with each class in the same proportion on both sides, and none without a training row. A group counts
/// as the class of its first row. `classes` has one for each of the table's rows.
[[nodiscard]] TestSplit split_by_class(const Indices& rows, const Indices& groups, const std::vector<double>& classes,
                                       double fraction, std::uint64_t seed);

/// Holds out the end of `rows`. The cut moves to a boundary between groups, and to one between times if that is near.
/// `times` is empty or has one for each of the table's rows.
[[nodiscard]] TestSplit split_at_end(const Indices& rows, const Indices& groups, const std::vector<double>& times,
                                     double fraction);

/// A stable sort by time. A file with the newest row first is reversed beforehand.
void sort_by_time(Indices& rows, const std::vector<double>& times);

/// Moves the rows of each group up to its first row.
void gather_groups(Indices& rows, const Indices& groups);

}  // namespace flockfit::data
