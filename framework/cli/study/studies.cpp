#include "cli/study/studies.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "cli/study/problems.hpp"
#include "cli/study/session.hpp"
#include "experiments/backtest/backtest.hpp"
#include "io/pipeline/pipeline.hpp"
#include "io/pipeline/sweeps.hpp"
#include "report/input_description.hpp"
#include "tune/fit.hpp"

namespace flockfit::cli {

Outcome run(Job job) {
  if (job.pipeline.problem) {
    const Stopwatch watch;
    const experiments::ProblemPlan plan = plan_problem(job);
    return in_session(job, "run", hash_problem_data(job), watch, [&](Session& session) {
      auto result = experiments::search_problem(plan, job.pipeline.search.repeats, session.context());
      return result ? publish(session, std::move(*result)) : Outcome{"No point has a score yet.\n"};
    });
  }
  pipeline::narrow_to_one_search(job.pipeline);
  return study_targets(job, "run", [](Session& session, const tune::FitPlan& plan, const experiments::Replan&) {
    return publish(session, tune::fit(plan, session.context()));
  });
}

std::vector<Job> job_for_each_table(const Job& job) {
  if (!job.pipeline.compare || job.pipeline.compare->tables.empty()) return {job};
  const pipeline::CompareOptions& options = *job.pipeline.compare;
  std::vector<Job> jobs(options.tables.size(), job);
  for (std::size_t k = 0; k < jobs.size(); ++k) {
    jobs[k].pipeline.data.path = options.tables[k];
    if (!options.targets.empty()) jobs[k].pipeline.data.target = {options.targets[k]};
  }
  return jobs;
}

Outcome backtest(Job job) {
  if (job.pipeline.problem) throw InputError("`backtest` needs a series in [data], and this pipeline has a [problem].");
  pipeline::narrow_to_one_search(job.pipeline);
  const data::SeriesOptions options = job.pipeline.series.value_or(data::SeriesOptions{});
  return study_targets(job, "backtest", [&](Session& session, const tune::FitPlan& plan, const experiments::Replan&) {
    std::optional<experiments::BacktestResult> result = experiments::backtest(plan, options, session.context());
    return result ? publish(session, std::move(*result)) : Outcome{};
  });
}

std::string describe_pipeline(const Job& job, bool as_json) {
  std::vector<report::PlanDescription> plans;
  if (job.pipeline.problem) {
    Job single = job;
    const pipeline::ProblemOptions& problem = *job.pipeline.problem;
    const bool has_lists = problem.names.size() > 1 || problem.dimensions.size() > 1 ||
                           !std::ranges::all_of(job.pipeline.sweeps, &pipeline::Sweep::implied);
    Notes left_out;
    job.pipeline.compare || has_lists ? void(plan_problems(single, left_out)) : void(plan_problem(single));
    plans.push_back({pipeline::to_toml(single.pipeline, job.catalog)});
  } else {
    for (const Job& of_table : job_for_each_table(job)) {
      const data::Tables tables = data::read_tables(of_table.pipeline.data);
      const std::vector<std::string> targets = data::target_names(tables, of_table.dataset_spec());
      for (const std::string& target : targets) {
        Job single = of_table;
        tune::FitPlan plan = plan_target(single, tables, targets, target);
        plans.push_back({pipeline::to_toml(single.pipeline, job.catalog), std::move(plan)});
      }
    }
  }
  return as_json ? report::describe_as_json(plans) : report::describe(plans);
}

}  // namespace flockfit::cli
