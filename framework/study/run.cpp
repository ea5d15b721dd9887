#include "study/run.hpp"

#include "report/run_files.hpp"
#include "report/summary.hpp"
#include "study/assessment.hpp"
#include "study/problem_search.hpp"
#include "study/selection/outer_folds.hpp"
#include "study/selection/selection.hpp"
#include "study/session.hpp"

namespace flockfit::study {
namespace {

void expect_searches(const Context& context) {
  const pipeline::SearchOptions& search = *context.pipeline.search;
  const std::size_t in_each_fold = pipeline::selects_features(search, context.catalog) ? 1 : search.repeats;
  const std::size_t searches = search.repeats + in_each_fold * context.pipeline.validation.outer_folds;
  if (context.services.watcher != nullptr) context.services.watcher->expect(searches * search.limits.evaluations);
}

template <class Result>
std::string publish_run(Session& session, Result& result) {
  result.seconds = session.seconds();
  session.publish([&](const std::filesystem::path& folder) { report::write_files(folder, result); });
  return report::summary(result);
}

Outcome run_table(Session& session, const std::vector<data::Dataset>& forms) {
  const Context& context = session.context();
  expect_searches(context);
  const OuterFolds outer_folds(context, forms);
  const bool selects = pipeline::selects_features(*context.pipeline.search, context.catalog);
  report::RunResult result = selects ? select_features(context, forms) : assess(context, forms, tune(context, forms));
  outer_folds.add_errors(result);
  return {publish_run(session, result), result.notes, result.warnings};
}

Outcome run_problem(Session& session, const search::ProblemObjective& problem) {
  expect_searches(session.context());
  report::ProblemResult result = search_problem(session.context(), problem);
  return {publish_run(session, result), {}, result.warnings};
}

}  // namespace

Outcome run(const Job& job) {
  return job.pipeline.problem ? study_problem(job, "run", run_problem) : study_targets(job, "run", run_table);
}

}  // namespace flockfit::study
