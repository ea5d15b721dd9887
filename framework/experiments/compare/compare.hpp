// Comparisons of optimizers, in which each gets the same folds, seeds and budget.
#pragma once

#include "experiments/compare/attempt.hpp"
#include "experiments/problem.hpp"
#include "tune/plan.hpp"

namespace flockfit::experiments {

/// The optimizers of a comparison, each ready to search a table or a problem.
struct Contest {
  /// With all that is known before any search.
  Comparison comparison;
  /// Runs the search of the contender at this position. Throws InputError if every candidate fails.
  std::function<Attempt(std::size_t contender, const search::Context&)> attempt;
  std::size_t repeats = 0;
  std::size_t evaluations = 0;
  /// How many searches may run side by side.
  std::size_t at_once = 1;
  /// Differences under this are rounding noise, however near zero the scores are. Absent if only the searches can tell.
  std::optional<double> noise_floor;
};

/// Each throws InputError if an optimizer needs an ability that the table or problem lacks.
[[nodiscard]] Contest table_contest(const tune::FitPlan& plan, const std::vector<std::string>& optimizers,
                                    std::size_t repeats);
[[nodiscard]] Contest problem_contest(const ProblemPlan& plan, const host::Catalog& catalog,
                                      const std::vector<std::string>& optimizers, std::size_t repeats);

/// After an interrupt it has the repeats that every optimizer finished, and is absent if there are none.
[[nodiscard]] std::optional<Comparison> compare(Contest contest, const search::Context& context);

}  // namespace flockfit::experiments
