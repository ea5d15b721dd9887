#include "cli/study/studies.hpp"

#include "base/error.hpp"
#include "cli/study/session.hpp"
#include "experiments/backtest/backtest.hpp"
#include "experiments/compare/compare.hpp"
#include "io/pipeline/pipeline.hpp"
#include "report/input_description.hpp"
#include "report/results.hpp"
#include "tune/fit.hpp"
#include "tune/policy.hpp"
#include "tune/race/rounds.hpp"

namespace flockfit::cli {
namespace {

/// The report is made here, because it states the time that the study took.
template <class Result>
Outcome publish(Session& session, Result result) {
  result.seconds = session.seconds();
  const report::Report report = report::report_of(result);
  session.publish([&](const std::filesystem::path& folder) { report::write_folder(folder, report); });
  return {report::summary(report), result.notes, result.warnings};
}

void require_fair(const pipeline::Pipeline& pipeline) {
  if (pipeline.search.repeats > 1) throw InputError("search.repeats is for run; for compare, set compare.repeats");
  if (pipeline.validation.outer_folds > 0)
    throw InputError("validation.outer_folds is for run; leave it out of compare");
  if (pipeline.compare->optimizers.size() < 2) return;
  const Limits& limits = pipeline.search.limits;
  for (const auto& [key, is_set] :
       {std::pair{"generations", limits.generations > 0}, std::pair{"patience", limits.patience > 0},
        std::pair{"seconds", limits.seconds > 0}}) {
    if (!is_set) continue;
    throw InputError(
        "search.{} would give the optimizers unequal numbers of evaluations. Leave it out, and set search.evaluations "
        "(a paper's population times its generations).",
        key);
  }
  if (pipeline.islands && !pipeline.islands->optimizers.empty()) {
    throw InputError("islands.optimizers would take the place of each of compare.optimizers; leave it out");
  }
}

Outcome compete(Session& session, experiments::Contest contest) {
  std::optional<experiments::Comparison> comparison = experiments::compare(std::move(contest), session.context());
  if (!comparison) return {"No repeat was finished by every optimizer, so there is nothing to compare yet.\n"};
  return publish(session, std::move(*comparison));
}

}  // namespace

Outcome run(Job job) {
  if (job.pipeline.problem) {
    return study_problem(job, "run", [&](Session& session, const experiments::ProblemPlan& plan) {
      return publish(session, experiments::search_problem(plan, job.pipeline.search.repeats, session.context()));
    });
  }
  return study_targets(job, "run", [](Session& session, const tune::FitPlan& plan) {
    return publish(session, tune::fit(plan, session.context()));
  });
}

Outcome compare(Job job) {
  pipeline::Pipeline& pipeline = job.pipeline;
  const pipeline::CompareOptions& options = pipeline::present(pipeline.compare);
  require_fair(pipeline);
  pipeline.automatic = false;
  if (pipeline.search.optimizer.empty() && !options.optimizers.empty())
    pipeline.search.optimizer = options.optimizers.front();
  host::Catalog catalog = job.catalog.with(pipeline.labels);
  for (const std::string& optimizer : options.optimizers) search::use_chain(catalog, optimizer, {});
  pipeline.labels = catalog.labels();
  const auto contenders = [&](const std::string& only) {
    return options.optimizers.empty() ? std::vector{only} : options.optimizers;
  };

  if (pipeline.problem) {
    return study_problem(job, "compare", [&](Session& session, const experiments::ProblemPlan& plan) {
      const std::vector<std::string> optimizers = contenders(plan.search.spec.optimizer);
      return compete(session, experiments::problem_contest(plan, catalog, optimizers, options.repeats));
    });
  }
  // One round, since the scores all have to compare with each other.
  if (pipeline.search.rows.empty())
    pipeline.search.rows = tune::affordable_rounds(pipeline, {tune::policy::rounds.back()});
  return study_targets(job, "compare", [&](Session& session, const tune::FitPlan& plan) {
    return compete(session, experiments::table_contest(plan, contenders(plan.spec.search.optimizer), options.repeats));
  });
}

Outcome backtest(Job job) {
  if (job.pipeline.problem) throw InputError("`backtest` needs a series in [data], and this pipeline has a [problem].");
  const std::size_t retune_every = job.pipeline.series ? job.pipeline.series->retune_every : 0;
  return study_targets(job, "backtest", [&](Session& session, const tune::FitPlan& plan) {
    std::optional<experiments::BacktestResult> result = experiments::backtest(plan, retune_every, session.context());
    return result ? publish(session, std::move(*result)) : Outcome{};
  });
}

std::string describe_pipeline(const Job& job, bool as_json) {
  std::vector<report::PlanDescription> plans;
  if (job.pipeline.problem) {
    Job single = job;
    static_cast<void>(plan_problem(single));
    plans.push_back({pipeline::to_toml(single.pipeline, job.catalog)});
  } else {
    const data::Tables tables = data::read_tables(job.pipeline.data);
    const std::vector<std::string> targets = data::target_names(tables, job.dataset_spec());
    for (const std::string& target : targets) {
      Job single = job;
      tune::FitPlan plan = plan_target(single, tables, targets, target);
      plans.push_back({pipeline::to_toml(single.pipeline, job.catalog), std::move(plan)});
    }
  }
  return as_json ? report::describe_as_json(plans) : report::describe(plans);
}

}  // namespace flockfit::cli
