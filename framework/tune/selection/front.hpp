#pragma once

#include <limits>
#include <span>
#include <vector>

#include "search/history.hpp"
#include "tune/model_objective.hpp"

namespace flockfit::tune {

/// The best subset for its burdens, with its parameters.
struct Subset {
  model::Candidate candidate;
  std::vector<double> burdens;
  double score = 0;
  double standard_error = 0;
};

/// What a selection of features found, by validation alone.
struct Front {
  /// The lightest first. None dominates another.
  std::vector<Subset> subsets;
  /// The lightest within one standard error of the best, or with one objective the lowest with its penalty.
  std::size_t chosen = 0;
  /// What decides between the fronts of different kernels: the best score, with any penalty.
  double merit = std::numeric_limits<double>::infinity();

  /// The best subset with no burden above these, or else the lightest.
  [[nodiscard]] const Subset& best_within(std::span<const double> burdens) const;
};

/// The front of `earlier` and of all in this history together.
[[nodiscard]] Front extend_front(Front earlier, const ModelObjective& objective, const search::History& history,
                                 const SelectionPlan& selection);

}  // namespace flockfit::tune
