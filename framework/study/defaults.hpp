// Fills in what a pipeline leaves open, so that the saved one repeats its run whatever later defaults may be.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "search/problem_objective.hpp"
#include "study/job.hpp"

namespace flockfit::study {

[[nodiscard]] data::Recipe recipe_of(const pipeline::Pipeline& pipeline);

/// Narrows the job to this target, and returns the target's forms.
[[nodiscard]] std::vector<data::Dataset> settle_target(Job& job, const data::Tables& tables, const std::string& target);

[[nodiscard]] std::unique_ptr<search::ProblemObjective> settle_problem(Job& job);

}  // namespace flockfit::study
