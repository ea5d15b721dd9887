#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "search/problem_objective.hpp"
#include "study/compare/attempt.hpp"
#include "study/job.hpp"

namespace flockfit::study {

/// What the optimizers of a comparison compete on: a table or a problem.
struct Arena {
  /// With all that is known before any search.
  report::Comparison comparison;
  /// The title of the context's optimizer. Throws InputError if it needs an ability that the arena lacks.
  std::function<std::string(const Context&)> enrol;
  /// Searches with the context's optimizer and seed. Throws InputError if every candidate fails.
  std::function<Attempt(const Context&)> attempt;
  Notes notes;
  /// How a table's rows were split, and why. Empty for a problem.
  std::string split;
  /// Differences under this are rounding noise, however near zero the scores are. Absent if only the searches can tell.
  std::optional<double> noise_floor;
  /// How many searches model.memory_gb holds side by side, and how many trials each may validate at once.
  std::size_t most_at_once = std::numeric_limits<std::size_t>::max();
  std::size_t trials = 1;
};

/// The last argument must outlive the arena.
[[nodiscard]] Arena table_arena(const Context& context, const std::vector<data::Dataset>& forms);
[[nodiscard]] Arena problem_arena(const Context& context, const search::ProblemObjective& problem);

}  // namespace flockfit::study
