// `compare`: from a job to its contests.
#include <algorithm>
#include <deque>
#include <utility>

#include "base/error.hpp"
#include "cli/study/problems.hpp"
#include "cli/study/session.hpp"
#include "cli/study/studies.hpp"
#include "io/pipeline/sweeps.hpp"
#include "tune/policy.hpp"
#include "tune/race/rounds.hpp"

namespace flockfit::cli {
namespace {

using experiments::Contest;
using experiments::Protocol;

void require_fair(const pipeline::Pipeline& pipeline, std::size_t contenders) {
  if (pipeline.ensemble || pipeline.search.effort) {
    throw InputError(
        "[ensemble] and search.effort are for run. `compare` tunes single models; name one with search.kernel.");
  }
  if (pipeline.search.repeats > 1) throw InputError("search.repeats is for run; for compare, set compare.repeats");
  if (pipeline.validation.outer_folds > 0)
    throw InputError("validation.outer_folds is for run; leave it out of compare");
  if (contenders < 2) return;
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

/// `usual` is the search's own optimizer, which runs alone if the pipeline lists none.
Protocol protocol_of(const Job& job, const std::string& usual) {
  const pipeline::CompareOptions& options = *job.pipeline.compare;
  Protocol protocol{.repeats = options.repeats,
                    .paired = options.test == pipeline::ControlTest::signed_rank,
                    .negligible = options.negligible,
                    .redraw = options.redraw};
  if (options.indicator) protocol.by_igd = options.indicator == pipeline::Indicator::igd;
  protocol.optimizers = pipeline::expand_chains(options.optimizers.empty() ? std::vector{usual} : options.optimizers,
                                                job.pipeline, job.catalog.with(job.pipeline.labels), protocol.labels);
  require_fair(job.pipeline, protocol.optimizers.size());
  if (options.control.empty()) return protocol;
  protocol.control = std::ranges::find(protocol.optimizers, options.control) - protocol.optimizers.begin();
  if (protocol.control < protocol.optimizers.size()) return protocol;
  throw InputError("compare.control is '{}', which is not among the optimizers. {}", options.control,
                   suggest(options.control, protocol.optimizers));
}

Outcome compete(Session& session, std::vector<Contest> contests) {
  const bool is_single = contests.size() == 1;
  experiments::Experiment experiment = experiments::compare(std::move(contests), session.context());
  if (experiment.cases.empty()) {
    return {"No repeat was finished by every optimizer, so there is nothing to compare yet.\n"};
  }
  return is_single ? publish(session, std::move(experiment.cases.front())) : publish(session, std::move(experiment));
}

Outcome compare_problems(Job job) {
  const Stopwatch watch;
  Notes notes;
  const std::vector<experiments::ProblemPlan> plans = plan_problems(job, notes);
  const Protocol protocol = protocol_of(job, job.pipeline.search.optimizer);
  std::vector<Contest> contests;
  for (const experiments::ProblemPlan& plan : plans) {
    append(contests.emplace_back(experiments::problem_contest(plan, job.catalog, protocol)).comparison.notes, notes);
  }
  return in_session(job, "compare", hash_problem_data(job), watch,
                    [&](Session& session) { return compete(session, std::move(contests)); });
}

/// By its file's stem, or by its whole path if another table has that stem too.
std::string table_name(const std::filesystem::path& path, const std::vector<std::filesystem::path>& all) {
  const auto is_namesake = [&](const std::filesystem::path& other) {
    return other != path && other.stem() == path.stem();
  };
  return std::ranges::any_of(all, is_namesake) ? path : path.stem();
}

Outcome compare_tables(Job job) {
  const Stopwatch watch;
  const std::vector<std::filesystem::path> paths = job.pipeline.compare->tables;
  std::deque<data::Tables> all;
  Hash content;
  std::vector<Contest> contests;
  for (const Job& of_table : job_for_each_table(job)) {
    const data::Tables& tables = all.emplace_back(data::read_tables(of_table.pipeline.data));
    hash_tables(tables, content);
    const std::filesystem::path& path = of_table.pipeline.data.path;
    const std::vector<std::string> targets = data::target_names(tables, of_table.dataset_spec());
    for (const std::string& target : targets) {
      const experiments::Replan replan = replanner(of_table, tables, targets, target);
      const tune::FitPlan plan = replan(job.pipeline.seed);
      contests.push_back(experiments::table_contest(plan, protocol_of(job, plan.spec.search.optimizer), replan));
      const bool recurs = targets.size() > 1 || std::ranges::count(paths, path) > 1;
      contests.back().comparison.subject = table_name(path, paths) + (recurs ? "/" + target : "");
      // Other defaults depend on the table, so the saved pipeline leaves them open.
      job.pipeline.search.optimizer = plan.spec.search.optimizer;
      job.pipeline.search.kernel = plan.spec.search.kernel;
      job.pipeline.search.encodings = plan.spec.search.encodings;
    }
  }
  return in_session(job, "compare", content, watch,
                    [&](Session& session) { return compete(session, std::move(contests)); });
}

}  // namespace

Outcome compare(Job job) {
  pipeline::Pipeline& pipeline = job.pipeline;
  const pipeline::CompareOptions& options = pipeline::present(pipeline.compare);
  require_fair(pipeline, options.optimizers.size());
  pipeline::require_fixed_helpers(pipeline);
  pipeline.automatic = false;
  if (pipeline.search.optimizer.empty() && !options.optimizers.empty())
    pipeline.search.optimizer = options.optimizers.front();
  host::Catalog catalog = job.catalog.with(pipeline.labels);
  for (const std::string& optimizer : options.optimizers) search::use_chain(catalog, optimizer, {});
  pipeline.labels = catalog.labels();
  if (pipeline.problem) return compare_problems(std::move(job));

  // No successive halving: scores can be compared only if they all come from the same rows.
  if (pipeline.search.rows.empty())
    pipeline.search.rows = tune::affordable_rounds(pipeline, {tune::policy::rounds.back()});
  if (!options.tables.empty()) return compare_tables(std::move(job));
  return study_targets(
      job, "compare", [&](Session& session, const tune::FitPlan& plan, const experiments::Replan& replan) {
        return compete(session,
                       {experiments::table_contest(plan, protocol_of(job, plan.spec.search.optimizer), replan)});
      });
}

}  // namespace flockfit::cli
