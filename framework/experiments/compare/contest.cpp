#include <algorithm>

#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "experiments/compare/compare.hpp"
#include "model/memory.hpp"
#include "model/task.hpp"
#include "model/validator.hpp"
#include "tune/baselines.hpp"
#include "tune/final_model.hpp"
#include "tune/race/rounds.hpp"

namespace flockfit::experiments {
namespace {

constexpr const char* feature_count_column = "feature_count";

std::vector<std::string> parameter_columns(const tune::FitPlan& plan) {
  std::vector<std::string> names;
  for (const tune::Trial& trial : plan.trials) {
    for (const host::Parameter& parameter : trial.design.parameters.flat()) {
      if (std::ranges::count(names, parameter.name) == 0) names.push_back(parameter.name);
    }
  }
  if (plan.selection) names.emplace_back(feature_count_column);
  return names;
}

Comparison::Untuned untuned_row(const tune::FitPlan& plan, const data::Samples& samples,
                                const std::vector<tune::Baseline>& baselines) {
  const model::Design design = tune::untuned_design(plan);
  Comparison::Untuned row{
      model::Validator(design, samples, plan.validation(samples), plan.metric).score(design.start()).value};
  for (const tune::Baseline& baseline : baselines) {
    if (baseline.kind == tune::Baseline::Kind::untuned) row.test = baseline.test;
  }
  return row;
}

/// An LS-SVM's predictions are good to about eight digits of the target's spread.
double noise_floor_of(model::Metric metric, const Vector& actual) {
  constexpr double precision = 1e-8;
  if (metric == model::Metric::evidence) return 0;
  const Vector deviations = actual.array() - actual.mean();
  return model::Task(actual).loss(metric, precision * deviations).value;
}

/// The least memory that one search needs: a linear system for each trial, or the final model on all rows if larger.
double least_bytes_of_a_search(const tune::FitPlan& plan, const Indices& scored_rows) {
  double validating = 0;
  double training = 0;
  for (const tune::Trial& trial : plan.trials) {
    const data::Samples& train = trial.dataset->train;
    const data::Samples samples = train.subset(scored_rows);
    validating = std::max(
        validating, model::plan_scoring(trial.design, samples, plan.validation(samples), plan.metric).least_bytes);
    const double table = static_cast<double>(train.x.size()) * sizeof(double);
    training = std::max(training, 2 * (model::triangle_bytes(train.size()) + table));
  }
  return std::max(static_cast<double>(plan.trials.size()) * validating, training);
}

/// Is given a search's evaluations in order, and keeps the improvements.
struct ImprovementLog {
  void add(std::size_t evaluation, std::span<const double> values) {
    if (front.offer(values, evaluation)) improvements.push_back({evaluation, {values.begin(), values.end()}});
  }

  search::ParetoArchive<std::size_t> front;
  std::vector<Improvement> improvements;
};

Attempt attempt_table(const tune::FitPlan& plan, const std::vector<std::string>& columns,
                      const search::Context& context) {
  const Stopwatch watch;
  tune::Tuned tuned = tune::tune(plan, context);
  const std::vector<tune::Evaluation>& evaluations = tuned.search.evaluations.list;
  Repeat repeat{.evaluations = evaluations.size(), .score = tuned.search.score, .seconds = watch.seconds()};
  if (plan.dataset().test.size() > 0) repeat.test = tune::test_errors(plan, tuned.ranked);

  std::vector<tune::Named> found = tuned.search.parameters;
  found.push_back({feature_count_column, static_cast<double>(tuned.best().candidate.kept_features().size())});
  for (const std::string& column : columns) {
    const auto named = std::ranges::find(found, column, &tune::Named::name);
    repeat.parameters.push_back(named == found.end() ? std::nan("") : named->value);
  }
  ImprovementLog log;
  for (std::size_t index = 0; index < evaluations.size(); ++index) {
    if (evaluations[index].rows != tuned.scored_rows.size()) continue;
    const double values[] = {evaluations[index].score, static_cast<double>(evaluations[index].feature_count)};
    log.add(index + 1, {values, plan.spec.search.objectives.size()});
  }
  return {std::move(repeat), std::move(log.improvements), tune::diagnose(plan, tuned)};
}

Attempt attempt_problem(const ProblemPlan& plan, const search::Context& context) {
  const Stopwatch watch;
  const search::History history = search::minimize(*plan.objective, plan.search, context).history;
  const double seconds = watch.seconds();
  search::require_finite_score(history, fmt::format("under {}, problem '{}'", plan.search.chain.title(), plan.name));
  ImprovementLog log;
  for (std::size_t index = 0; index < history.size(); ++index) log.add(index + 1, history.values_of(index));
  Attempt attempt{{.evaluations = history.size(), .score = history.score(history.best), .seconds = seconds},
                  std::move(log.improvements)};
  if (history.objectives == 1) attempt.repeat.parameters = history.copy_of_point(history.best);
  return attempt;
}

}  // namespace

Contest table_contest(const tune::FitPlan& plan, const std::vector<std::string>& optimizers, std::size_t repeats) {
  const data::Dataset& dataset = plan.dataset();
  const std::vector<std::string>& objectives = plan.spec.search.objectives;
  const tune::Rounds rounds(plan.spec, dataset.train, data::positions(0, dataset.train.size()));
  const Indices& scored_rows = rounds.rows(rounds.count() - 1);
  const double searches_that_fit = model::budget_bytes(plan.spec.model) / least_bytes_of_a_search(plan, scored_rows);
  Contest contest{
      .comparison = {.subject = dataset.schema.target,
                     .objective = objectives.front(),
                     .parameters = parameter_columns(plan)},
      .repeats = repeats,
      .evaluations = plan.spec.search.limits.evaluations,
      .at_once = std::clamp<std::size_t>(searches_that_fit, 1, std::min(thread_count(), repeats * optimizers.size())),
      .noise_floor = noise_floor_of(plan.metric, dataset.train.actual())};

  Comparison& comparison = contest.comparison;
  comparison.notes = dataset.notes;
  comparison.warnings = dataset.warnings;
  comparison.baselines = tune::baselines_of(plan, comparison.notes);
  if (objectives.size() == 1)
    comparison.untuned = untuned_row(plan, dataset.train.subset(scored_rows), comparison.baselines);
  if (scored_rows.size() < dataset.train.size()) {
    comparison.notes.push_back(
        fmt::format("Scores are from {} of the {} training rows (search.rows); the models learn from all.",
                    scored_rows.size(), dataset.train.size()));
  }

  std::vector<tune::FitPlan> plans;
  for (const std::string& optimizer : optimizers) {
    FitSpec spec = plan.spec;
    spec.search.optimizer = optimizer;
    spec.landscape_grid = 0;
    const std::size_t sharers = contest.at_once > 1 ? contest.at_once * plan.trials.size() : 1;
    plans.push_back(tune::resolve(std::move(spec), plan.catalog, plan.forms, sharers));
    comparison.contenders.push_back({optimizer, tune::optimizer_title(plans.back())});
  }
  contest.attempt = [plans = std::move(plans), columns = comparison.parameters](std::size_t k,
                                                                                const search::Context& context) {
    return attempt_table(plans[k], columns, context);
  };
  return contest;
}

Contest problem_contest(const ProblemPlan& plan, const host::Catalog& catalog,
                        const std::vector<std::string>& optimizers, std::size_t repeats) {
  Contest contest{.comparison = {.subject = plan.name, .objective = "value"},
                  .repeats = repeats,
                  .evaluations = plan.search.spec.limits.evaluations,
                  .at_once = thread_count()};
  contest.comparison.warnings = plan.objective->warnings();
  // A front has no single best point to list.
  if (plan.objective->count() == 1) contest.comparison.parameters = plan.coordinate_names();
  std::vector<ProblemPlan> plans;
  for (const std::string& optimizer : optimizers) {
    MinimizeSpec spec = plan.search.spec;
    spec.optimizer = optimizer;
    plans.push_back({plan.name, plan.objective, {spec, catalog, *plan.objective}});
    contest.comparison.contenders.push_back({optimizer, plans.back().search.chain.title()});
  }
  contest.attempt = [plans = std::move(plans)](std::size_t k, const search::Context& context) {
    return attempt_problem(plans[k], context);
  };
  return contest;
}

}  // namespace flockfit::experiments
