#include "study/compare/arena.hpp"

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "base/stopwatch.hpp"
#include "model/memory.hpp"
#include "model/task.hpp"
#include "model/validation/plan.hpp"
#include "model/validator.hpp"
#include "study/assessment.hpp"
#include "study/baselines.hpp"
#include "study/problem_search.hpp"
#include "study/race/rounds.hpp"
#include "study/selection/subset_search.hpp"
#include "study/tuning.hpp"

namespace flockfit::study {
namespace {

constexpr const char* feature_count_column = "feature_count";

/// The rows on which a search takes its final scores: on a large table, not all.
data::Samples scored_samples(const Context& context, const data::Dataset& dataset) {
  const Rounds rounds(context.pipeline, dataset.train);
  return rounds.samples(rounds.count() - 1, dataset);
}

std::string enrol_for_table(const Context& context, const std::vector<data::Dataset>& forms) {
  const search::Chain chain = chain_of(context);
  std::string title = chain.title();
  if (!chain.needs_gradients() && !pipeline::selects_features(*context.pipeline.search, context.catalog)) return title;
  for (const Trial& trial : plan_trials(context.pipeline, context.catalog, forms)) {
    const data::Samples samples = scored_samples(context, *trial.dataset);
    const ModelObjective objective(context, trial.design, samples, trial.dataset->ordered);
    chain.require_abilities(objective);
    if (objective.space().selects_features()) title = SubsetSearch(context, objective, chain).title();
  }
  return title;
}

std::vector<std::string> parameter_columns(const Context& context, const std::vector<data::Dataset>& forms) {
  std::vector<std::string> names;
  for (const Trial& trial : plan_trials(context.pipeline, context.catalog, forms)) {
    for (const host::Parameter& parameter : trial.design.parameters.flat()) {
      if (std::ranges::count(names, parameter.name) == 0) names.push_back(parameter.name);
    }
  }
  if (pipeline::selects_features(*context.pipeline.search, context.catalog)) names.emplace_back(feature_count_column);
  return names;
}

report::Comparison::Untuned untuned_row(const Context& context, const data::Dataset& dataset,
                                        const std::vector<report::Baseline>& baselines, Notes& notes) {
  const data::Samples samples = scored_samples(context, dataset);
  if (samples.size() < dataset.train.size()) {
    notes.push_back(fmt::format("Scores are from {} of the {} training rows (search.rows); the models learn from all.",
                                samples.size(), dataset.train.size()));
  }
  const model::Design design = untuned_design(context, dataset);
  const auto metric = value_named<model::Metric>(context.pipeline.search->objectives.front());
  const model::Validator validator(
      design, samples,
      data::plan_validation(samples, context.pipeline.validation, dataset.ordered, context.pipeline.seed), metric);
  report::Comparison::Untuned row{validator.score(design.start()).value};
  for (const report::Baseline& baseline : baselines) {
    if (baseline.kind == report::Baseline::Kind::untuned) row.test = baseline.test;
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

/// A search validates its trials with at least one system each, and then trains a model on all rows to test it.
double least_bytes_of_a_search(const Context& context, const std::vector<Trial>& trials) {
  const auto metric = value_named<model::Metric>(context.pipeline.search->objectives.front());
  double validating = 0;
  double training = 0;
  for (const Trial& trial : trials) {
    const data::Dataset& dataset = *trial.dataset;
    const data::Samples samples = scored_samples(context, dataset);
    const data::Validation validation =
        data::plan_validation(samples, context.pipeline.validation, dataset.ordered, context.pipeline.seed);
    validating = std::max(validating, model::plan_scoring(trial.design, samples, validation, metric).least_bytes);
    const double table = static_cast<double>(dataset.train.x.size()) * sizeof(double);
    training = std::max(training, 2 * (model::triangle_bytes(dataset.train.size()) + table));
  }
  return std::max(static_cast<double>(trials.size()) * validating, training);
}

Attempt attempt_table(const Context& context, const std::vector<data::Dataset>& forms,
                      const std::vector<std::string>& columns) {
  const Stopwatch watch;
  const Tuned tuned = tune(context, forms);
  const std::vector<report::Evaluation>& evaluations = tuned.search.evaluations.list;
  report::Repeat repeat{.evaluations = evaluations.size(), .score = tuned.search.score, .seconds = watch.seconds()};
  if (tuned.trial.dataset->test.size() > 0) repeat.test = test_errors_of(context, tuned);

  std::vector<report::Named> found = tuned.search.parameters;
  found.push_back({feature_count_column, static_cast<double>(tuned.candidate.kept_features().size())});
  for (const std::string& column : columns) {
    const auto named = std::ranges::find(found, column, &report::Named::name);
    repeat.parameters.push_back(named == found.end() ? std::nan("") : named->value);
  }

  AdvanceLog log;
  const std::size_t most_rows = std::ranges::max(evaluations, {}, &report::Evaluation::rows).rows;
  for (std::size_t index = 0; index < evaluations.size(); ++index) {
    const double values[] = {evaluations[index].score, static_cast<double>(evaluations[index].feature_count)};
    if (evaluations[index].rows == most_rows) log.add(index + 1, {values, context.pipeline.search->objectives.size()});
  }
  return {std::move(repeat), log.take(), tuned.warnings};
}

Attempt attempt_problem(const Context& context, const search::ProblemObjective& problem) {
  const search::Chain chain = chain_of(context);
  const Stopwatch watch;
  search::Search search(problem, context.name, context.seed, context.services);
  search_once(search, chain, context.pipeline.search->limits);
  const double seconds = watch.seconds();

  const search::History& history = search.history();
  if (history.size() == 0 || !std::isfinite(history.score(history.best))) {
    throw InputError("problem '{}' gave NaN or infinity for each of the {} points of {}",
                     context.pipeline.problem->name, history.size(), chain.title());
  }
  AdvanceLog log;
  for (std::size_t index = 0; index < history.size(); ++index) log.add(index + 1, history.values_of(index));
  Attempt attempt{{.evaluations = history.size(), .score = history.score(history.best), .seconds = seconds},
                  log.take()};
  const auto best = history.point(history.best);
  if (problem.count() == 1) attempt.repeat.parameters.assign(best.begin(), best.end());
  return attempt;
}

}  // namespace

Arena table_arena(const Context& context, const std::vector<data::Dataset>& forms) {
  const data::Dataset& dataset = forms.front();
  const std::vector<std::string>& objectives = context.pipeline.search->objectives;
  Arena arena{.comparison = {.subject = dataset.schema.target,
                             .objective = objectives.front(),
                             .parameters = parameter_columns(context, forms),
                             .warnings = dataset.warnings},
              .notes = dataset.notes,
              .split = dataset.split.reason};
  arena.comparison.baselines = baselines_of(context, dataset, arena.notes);
  if (objectives.size() == 1) {
    arena.comparison.untuned = untuned_row(context, dataset, arena.comparison.baselines, arena.notes);
  }
  arena.noise_floor = noise_floor_of(value_named<model::Metric>(objectives.front()), dataset.train.actual());
  const std::vector<Trial> trials = plan_trials(context.pipeline, context.catalog, forms);
  arena.trials = trials.size();
  arena.most_at_once = static_cast<std::size_t>(
      std::max(1.0, model::budget_bytes(context.pipeline.model) / least_bytes_of_a_search(context, trials)));
  arena.enrol = [&forms](const Context& own) { return enrol_for_table(own, forms); };
  arena.attempt = [&forms, columns = arena.comparison.parameters](const Context& own) {
    return attempt_table(own, forms, columns);
  };
  return arena;
}

Arena problem_arena(const Context& context, const search::ProblemObjective& problem) {
  Arena arena{.comparison = {.subject = context.pipeline.problem->name, .objective = "value"},
              .enrol =
                  [&problem](const Context& own) {
                    const search::Chain chain = chain_of(own);
                    chain.require_abilities(problem);
                    return chain.title();
                  },
              .attempt = [&problem](const Context& own) { return attempt_problem(own, problem); }};
  // A front has no single best point to list.
  if (problem.count() == 1) arena.comparison.parameters = coordinate_names(problem);
  return arena;
}

}  // namespace flockfit::study
