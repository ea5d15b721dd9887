// From a pipeline's [problem] to what can be searched. The functions that plan also write the resolved defaults into
// the job's pipeline, which is then the one to save.
#pragma once

#include <vector>

#include "cli/study/job.hpp"
#include "experiments/problem.hpp"

namespace flockfit::cli {

/// Throws InputError unless the job has both variables and a program, or neither.
void require_matching_program(const Job& job);

/// Throws InputError if the pipeline has several.
[[nodiscard]] experiments::Problem only_problem(Job& job);
[[nodiscard]] experiments::ProblemPlan plan_problem(Job& job);

/// A plan for each number of dimensions, problem, and member of a suite. `notes` gets those that are left out.
[[nodiscard]] std::vector<experiments::ProblemPlan> plan_problems(Job& job, Notes& notes);

}  // namespace flockfit::cli
