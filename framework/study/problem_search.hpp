#pragma once

#include "report/results.hpp"
#include "search/chain.hpp"
#include "search/problem_objective.hpp"
#include "study/job.hpp"

namespace flockfit::study {

/// x1, x2 and so on.
[[nodiscard]] std::vector<std::string> coordinate_names(const search::ProblemObjective& problem);

/// For the lowest value, or with several objectives for their front.
search::Stop search_once(search::Search& search, const search::Chain& chain, const search::Limits& limits);

/// Throws InputError if the problem fails at every point.
[[nodiscard]] report::ProblemResult search_problem(const Context& context, const search::ProblemObjective& problem);

}  // namespace flockfit::study
