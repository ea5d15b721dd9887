// Comparisons of optimizers, in which each gets the same folds, seeds and budget.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "experiments/compare/comparison.hpp"
#include "experiments/problem.hpp"
#include "tune/plan.hpp"

namespace flockfit::experiments {

/// An evaluation that no earlier one of its search equals or dominates.
struct Improvement {
  /// Counted from 1.
  std::size_t evaluation = 0;
  std::vector<double> values;
};

/// One repeat of one optimizer, before it is compared with the others.
struct Attempt {
  Repeat repeat;
  std::vector<Improvement> improvements;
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
  std::size_t repeats = 0;
  std::size_t evaluations = 0;
  /// How many searches may run side by side.
  std::size_t at_once = 1;
  /// Differences under this are rounding noise, however near zero the scores are. If absent, it is estimated from the
  /// scores.
  std::optional<double> noise_floor;
};

/// Each throws InputError if an optimizer needs an ability that the table or problem lacks.
[[nodiscard]] Contest table_contest(const tune::FitPlan& plan, const std::vector<std::string>& optimizers,
                                    std::size_t repeats);
[[nodiscard]] Contest problem_contest(const ProblemPlan& plan, const host::Catalog& catalog,
                                      const std::vector<std::string>& optimizers, std::size_t repeats);

/// Runs every attempt, and analyses them. After an interrupt it has the repeats that every optimizer finished, and is
/// absent if there are none.
[[nodiscard]] std::optional<Comparison> compare(Contest contest, const search::Context& context);

/// Fills in the figures and tests of a comparison whose contenders have only their names. For `noise_floor`, see
/// `Contest`.
void analyse(Comparison& comparison, AttemptsByRepeat repeats, std::optional<double> noise_floor);

}  // namespace flockfit::experiments
