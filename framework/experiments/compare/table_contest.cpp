#include <algorithm>
#include <map>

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

Indices rows_to_score(const tune::FitPlan& plan) {
  const data::Samples& train = plan.dataset().train;
  const tune::Rounds rounds(plan.spec, train, data::positions(0, train.size()));
  return rounds.rows(rounds.count() - 1);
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
double noise_floor_of(model::Metric metric, const Matrix& actual) {
  constexpr double precision = 1e-8;
  if (metric == model::Metric::evidence || actual.cols() > 1) return 0;
  const Matrix deviations = actual.array() - actual.mean();
  return model::Task{actual}.loss(metric, precision * deviations).value;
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

/// Each searched parameter is mapped to [0, 1] on the scale of its search. Empty for several trials, whose
/// parameters differ.
std::vector<double> diversity_of(const tune::FitPlan& plan, const tune::Evaluations& evaluations) {
  const model::ParameterSpace& space = plan.trials.front().design.parameters;
  if (plan.trials.size() > 1 || space.searched() == 0) return {};
  search::Box box;
  for (std::size_t k = 0; k < space.searched(); ++k) box.add(0, 1);
  DiversityLog log(box, plan.spec.search.limits.evaluations);
  std::vector<double> point;
  for (const tune::Evaluation& evaluation : evaluations.list) {
    point.clear();
    for (std::size_t k = 0; k < space.size(); ++k) {
      if (!space[k].is_fixed())
        point.push_back(model::share_at_value(space[k], evaluations.parameters_of(evaluation)[k]));
    }
    log.add(point);
  }
  return log.values();
}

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
  ImprovementLog log(plan.spec.search.limits.evaluations);
  for (std::size_t index = 0; index < evaluations.size(); ++index) {
    if (evaluations[index].rows != tuned.scored_rows.size()) continue;
    std::vector<double> values{evaluations[index].score};
    for (std::size_t k = 1; k < plan.spec.search.objectives.size(); ++k) {
      const bool is_cost = plan.selection->burdens[k - 1] == tune::Burden::cost;
      values.push_back(is_cost ? evaluations[index].feature_cost : evaluations[index].feature_count);
    }
    log.add(index + 1, values);
  }
  return {std::move(repeat), log.finish(evaluations.size()), diversity_of(plan, tuned.search.evaluations),
          tune::diagnose(plan, tuned)};
}

/// Replaces the baselines and the untuned row by their means over the splits of all repeats.
void average_baselines_over_splits(Comparison& comparison, const tune::FitPlan& plan, const Replan& replan) {
  const std::size_t repeats = comparison.protocol.repeats;
  std::map<std::pair<tune::Baseline::Kind, std::size_t>, std::vector<model::Errors>> errors;
  double untuned_score = 0;
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    const tune::FitPlan split = replan(search::Context{.seed = plan.spec.seed}.repeat(repeat).seed);
    Notes said_already;
    const std::vector<tune::Baseline> baselines = tune::baselines_of(split, said_already);
    for (const tune::Baseline& baseline : baselines) errors[{baseline.kind, baseline.season}].push_back(baseline.test);
    if (!comparison.untuned) continue;
    untuned_score += untuned_row(split, split.dataset().train.subset(rows_to_score(split)), baselines).score;
  }
  if (comparison.untuned) comparison.untuned->score = untuned_score / static_cast<double>(repeats);
  for (tune::Baseline& baseline : comparison.baselines) {
    baseline.test = model::mean_errors(errors[{baseline.kind, baseline.season}]);
    if (comparison.untuned && baseline.kind == tune::Baseline::Kind::untuned) comparison.untuned->test = baseline.test;
  }
}

}  // namespace

Contest table_contest(const tune::FitPlan& plan, const Protocol& protocol, const Replan& replan) {
  const data::Dataset& dataset = plan.dataset();
  const std::vector<std::string>& objectives = plan.spec.search.objectives;
  const Indices scored_rows = rows_to_score(plan);
  const std::size_t searches = protocol.repeats * protocol.optimizers.size();
  const std::size_t searches_that_fit =
      model::jobs_in_memory(plan.spec.model, least_bytes_of_a_search(plan, scored_rows));
  Contest contest{.comparison = {.subject = dataset.schema.target,
                                 .protocol = protocol,
                                 .has_classes = dataset.train.has_classes(),
                                 .objective = objectives.front(),
                                 .parameters = parameter_columns(plan)},
                  .evaluations = plan.spec.search.limits.evaluations,
                  .at_once = std::min({searches_that_fit, thread_count(), searches}),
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

  if (protocol.redraw) average_baselines_over_splits(comparison, plan, replan);

  const std::size_t sharers = contest.at_once > 1 ? contest.at_once * plan.trials.size() : 1;
  const auto plan_of = [protocol, sharers](const tune::FitPlan& split, std::size_t contender) {
    FitSpec spec = split.spec;
    spec.search.optimizer = protocol.optimizers[contender];
    spec.labels.insert(spec.labels.end(), protocol.labels.begin(), protocol.labels.end());
    spec.landscape_grid = 0;
    return tune::resolve(std::move(spec), split.catalog, split.forms, sharers);
  };
  std::vector<tune::FitPlan> plans;
  for (const std::string& optimizer : protocol.optimizers) {
    plans.push_back(plan_of(plan, plans.size()));
    comparison.contenders.push_back({optimizer, tune::optimizer_title(plans.back())});
  }
  contest.attempt = [plans = std::move(plans), columns = comparison.parameters, plan_of, replan,
                     redraw = protocol.redraw](std::size_t k, const search::Context& context) {
    return redraw ? attempt_table(plan_of(replan(context.seed), k), columns, context)
                  : attempt_table(plans[k], columns, context);
  };
  return contest;
}

}  // namespace flockfit::experiments
