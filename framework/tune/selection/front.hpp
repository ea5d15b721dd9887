#pragma once

#include <limits>
#include <span>
#include <vector>

#include "search/history.hpp"
#include "tune/model_objective.hpp"

namespace flockfit::tune {

/// A subset of the features with its tuned parameters. Its burdens are its count of features, its cost, or both.
struct Subset {
  model::Candidate candidate;
  std::vector<double> burdens;
  double score = 0;
  double standard_error = 0;
};

/// What a selection of features found, by validation alone.
struct Front {
  /// By rising burdens. None dominates another.
  std::vector<Subset> subsets;
  /// The first within one standard error of the best score. With one objective, the best once its penalty is added.
  std::size_t chosen = 0;
  /// What decides between the fronts of different kernels: the best score, with any penalty.
  double merit = std::numeric_limits<double>::infinity();

  /// The best subset with no burden above these, or the first if there is none.
  [[nodiscard]] const Subset& best_within(std::span<const double> burdens) const;
};

/// The Pareto front of the subsets in `earlier` and the candidates in `history`.
[[nodiscard]] Front extend_front(Front earlier, const ModelObjective& objective, const search::History& history,
                                 const SelectionPlan& selection);

}  // namespace flockfit::tune
