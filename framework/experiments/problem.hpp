// A search on a problem plugin, in place of a table.
#pragma once

#include <memory>

#include "search/minimize.hpp"
#include "search/pareto/archive.hpp"
#include "search/problem_objective.hpp"
#include "tune/results.hpp"

namespace flockfit::experiments {

struct ProblemPlan {
  std::string name;
  std::shared_ptr<const search::ProblemObjective> objective;
  search::MinimizePlan search;

  /// x1, x2 and so on.
  [[nodiscard]] std::vector<std::string> coordinate_names() const;
};

struct ProblemResult {
  std::string problem;
  tune::SearchResult search;
  /// Empty with one objective.
  search::ParetoArchive<search::Point> front;
  /// The volume that the front dominates, up to `reference`.
  double hypervolume = 0;
  std::vector<double> reference;
  Notes notes;
  Notes warnings;
  double seconds = 0;
};

/// Keeps the best of the repeats, or the front of them all. Throws InputError if the problem fails at every point.
[[nodiscard]] ProblemResult search_problem(const ProblemPlan& plan, std::size_t repeats,
                                           const search::Context& context);

}  // namespace flockfit::experiments
