// A search on a problem plugin or a program, in place of a table.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/problem.hpp"
#include "search/minimize.hpp"
#include "search/pareto/archive.hpp"
#include "tune/results.hpp"

namespace flockfit::experiments {

/// The hypervolume of n points in k objectives takes time of the order n^(k - 2), so `run` gives none beyond this.
inline constexpr std::size_t most_objectives_of_a_hypervolume = 3;

/// "x1", "x2" and so on, or with another letter.
[[nodiscard]] std::vector<std::string> numbered_names(char letter, std::size_t count);

/// Of a point's values: "f1", "f2" and so on, and then "g1", "g2" and so on.
[[nodiscard]] std::vector<std::string> value_names(const search::Objective& objective);

struct Problem {
  std::string name;
  std::shared_ptr<const search::Objective> objective;
  std::vector<std::string> coordinates;
  host::KnownSolution solution;
  Notes warnings;
  /// Makes the instance of another seed. A program has none.
  std::function<Problem(std::uint64_t seed)> redraw;
};

/// With 0 dimensions, the plugin chooses. `seed` determines its shifts and rotations.
[[nodiscard]] Problem plugin_problem(const host::Configured& plugin, std::size_t dimensions, std::uint64_t seed);

struct ProblemPlan {
  Problem problem;
  search::MinimizePlan search;
  /// The number of dimensions that a comparison asked for, or 0. A member of a suite may have its own.
  std::size_t asked_dimensions = 0;
};

/// The score minus the optimum. A score that is below the optimum by rounding alone gives 0.
[[nodiscard]] double error_of(double score, double optimum);

struct ProblemResult {
  std::string problem;
  /// Its best point is the best feasible one, or else the one of the least violation.
  tune::SearchResult search;
  std::vector<double> constraints;
  std::optional<double> optimum;
  /// What each evaluation gave besides its score: any further objectives, and then the constraints.
  std::vector<std::string> other_names;
  std::vector<double> other_values;
  /// Of feasible points, each with its coordinates and then its constraints. Empty with one objective.
  search::ParetoArchive<search::Point> front;
  /// The volume that the front dominates, up to `reference`. That is empty if none is fixed.
  double hypervolume = 0;
  std::vector<double> reference;
  std::optional<double> igd;
  Notes notes;
  Notes warnings;
  double seconds = 0;

  [[nodiscard]] bool feasible() const { return search::violation_of(constraints) == 0; }
};

/// Keeps the best of the repeats, or the front of them all. It is absent if an interrupt came before any finite score.
/// Throws InputError if the problem fails at every point.
[[nodiscard]] std::optional<ProblemResult> search_problem(const ProblemPlan& plan, std::size_t repeats,
                                                          const search::Context& context);

}  // namespace flockfit::experiments
