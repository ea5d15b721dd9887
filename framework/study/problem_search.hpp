#pragma once

#include "report/results.hpp"
#include "search/problem_objective.hpp"
#include "study/job.hpp"

namespace flockfit::study {

/// Throws InputError if the problem fails at every point.
[[nodiscard]] report::ProblemResult search_problem(const Context& context, const search::ProblemObjective& problem);

}  // namespace flockfit::study
