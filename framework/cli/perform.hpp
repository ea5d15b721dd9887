// What the commands that run a study share.
#pragma once

#include <vector>

#include "cli/command.hpp"
#include "cli/study/job.hpp"

namespace flockfit::cli {

/// --out, --set, --force and --resume.
[[nodiscard]] std::vector<Option> study_options();

/// The job of a command whose operand is a pipeline.
[[nodiscard]] Job job_for_pipeline(const Invocation& invocation);

/// The job of a command whose operand is a table.
[[nodiscard]] Job job_for_table(const Invocation& invocation);

/// Runs a study with its progress shown, alone or as one of mpirun's ranks, and prints its outcome. Returns the exit
/// status.
[[nodiscard]] int perform(const Invocation& invocation, Outcome (*study)(Job),
                          Job (*make_job)(const Invocation&) = job_for_pipeline);

}  // namespace flockfit::cli
