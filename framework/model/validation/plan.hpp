#pragma once

#include "data/folds.hpp"
#include "model/design.hpp"
#include "model/metric.hpp"

namespace flockfit::model {

/// Which shortcuts a validator may take. That follows from the sizes and the memory budget, never from the machine.
struct ScoringPlan {
  /// Empty for leave-one-out and the evidence, which come from one fit of all rows.
  std::vector<data::Fold> folds;
  /// If each fold trains on what the others hold out, the sizes of those parts. Training rows are then listed part by
  /// part, here and in each fold.
  Indices part_sizes;
  Indices all_rows;
  /// If the evidence is a sum over several blocks of rows, `folds` are those, and hold out nothing.
  bool in_blocks = false;
  /// Whether one factorization of all rows gives every fold's residuals.
  bool shares_factor = false;
  /// Whether there is memory for the iterative route.
  bool iterates = false;
  bool keeps_distances = false;
  /// How many systems fit in memory at once.
  std::size_t most_systems = 1;
  /// What it takes to score with one system at a time.
  double least_bytes = 0;
};

/// Throws InputError, with what is needed, if the memory budget is too small.
[[nodiscard]] ScoringPlan plan_scoring(const Design& design, const data::Samples& samples,
                                       const data::Validation& validation, Metric metric);

}  // namespace flockfit::model
