// Comparisons of optimizers, in which each gets the same folds, seeds and budget.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "experiments/compare/comparison.hpp"
#include "experiments/compare/recorder.hpp"
#include "experiments/problem.hpp"
#include "tune/plan.hpp"

namespace flockfit::experiments {

/// One repeat of one optimizer, before it is compared with the others.
struct Attempt {
  Repeat repeat;
  std::vector<Improvement> improvements;
  std::vector<double> diversity;
  /// Such as that the best value of a parameter lies on its bound.
  Notes warnings;
};

/// For each repeat, an attempt by every contender.
using AttemptsByRepeat = std::vector<std::vector<Attempt>>;

/// The optimizers of a comparison, each ready to search a table or a problem.
struct Contest {
  /// Holds what is known before any search.
  Comparison comparison;
  /// Runs the search of the contender at this position. Throws InputError if every evaluation fails.
  std::function<Attempt(std::size_t contender, const search::Context&)> attempt;
  std::size_t evaluations = 0;
  /// How many searches may run side by side.
  std::size_t at_once = 1;
  /// Differences under this are rounding noise, however near zero the scores are. If absent, it is estimated from the
  /// scores.
  std::optional<double> noise_floor;
};

/// Plans the same fit with the split and the folds of another seed.
using Replan = std::function<tune::FitPlan(std::uint64_t seed)>;

/// Each throws InputError if an optimizer needs an ability that the table or problem lacks.
[[nodiscard]] Contest table_contest(const tune::FitPlan& plan, const Protocol& protocol, const Replan& replan);
[[nodiscard]] Contest problem_contest(const ProblemPlan& plan, const host::Catalog& catalog, const Protocol& protocol);

/// Runs every attempt of each contest, and analyses them. After an interrupt, a comparison has the repeats that every
/// optimizer finished, and is left out if there are none.
[[nodiscard]] Experiment compare(std::vector<Contest> contests, const search::Context& context);

/// Fills in the figures and tests of a comparison whose contenders have only their names. For `noise_floor`, see
/// `Contest`.
void analyse(Comparison& comparison, AttemptsByRepeat repeats, std::optional<double> noise_floor);

}  // namespace flockfit::experiments
