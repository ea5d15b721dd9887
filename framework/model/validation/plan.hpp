#pragma once

#include "data/folds.hpp"
#include "model/design.hpp"
#include "model/metric.hpp"

namespace flockfit::model {

/// How a validator goes about its work. It follows from the sizes and the memory budget, and never from the machine.
struct ScoringPlan {
  /// Those that a metric needs.
  std::vector<data::Fold> folds;
  /// Whether a metric needs a fit of all rows: leave-one-out or the evidence.
  bool scores_all_rows = false;
  /// If each fold trains on what the others hold out, the sizes of those parts. Training rows are then listed part by
  /// part, here and in each fold.
  Indices part_sizes;
  Indices all_rows;
  /// Whether one factorization of all rows gives every fold's residuals.
  bool shares_factor = false;
  bool iterates = false;
  bool keeps_distances = false;
  /// How many systems fit in memory at once.
  std::size_t most_systems = 1;
  /// What it takes to score with one system at a time.
  double least_bytes = 0;
};

/// Throws InputError, with what is needed, if the memory budget is too small.
[[nodiscard]] ScoringPlan plan_scoring(const Design& design, const data::Samples& samples,
                                       const data::Validation& validation, const std::vector<Metric>& metrics);

/// As in a rolling validation.
[[nodiscard]] bool train_on_first_rows(const std::vector<data::Fold>& folds);

}  // namespace flockfit::model
