#pragma once

#include <limits>
#include <vector>

#include "search/history.hpp"
#include "tune/model_objective.hpp"

namespace flockfit::tune {

/// The best subset of its size, with its parameters.
struct Subset {
  model::Candidate candidate;
  std::size_t size = 0;
  double score = 0;
  double standard_error = 0;
};

/// What a selection of features found, by validation alone.
struct Front {
  /// The smallest first. Each is better than the one before it.
  std::vector<Subset> subsets;
  /// The smallest within one standard error of the best, or with one objective the lowest with its penalty.
  std::size_t chosen = 0;
  /// What decides between the fronts of different kernels: the best score, with any penalty.
  double merit = std::numeric_limits<double>::infinity();
};

/// The front of `earlier` and of all in this history together.
[[nodiscard]] Front extend_front(Front earlier, const ModelObjective& objective, const search::History& history,
                                 const SelectionPlan& selection);

}  // namespace flockfit::tune
