// The commands that search, each from a job to published results.
#pragma once

#include "cli/study/job.hpp"

namespace flockfit::cli {

/// Also `fit`.
[[nodiscard]] Outcome run(Job job);
[[nodiscard]] Outcome compare(Job job);
[[nodiscard]] Outcome backtest(Job job);

/// The job with each of compare.tables as its table, or the job itself if there are none.
[[nodiscard]] std::vector<Job> job_for_each_table(const Job& job);

/// How a pipeline is understood: its data, what would be searched, and its text with every default. Runs no search.
[[nodiscard]] std::string describe_pipeline(const Job& job, bool as_json);

}  // namespace flockfit::cli
