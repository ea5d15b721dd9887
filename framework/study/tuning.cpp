#include "study/tuning.hpp"

#include <algorithm>
#include <cmath>

#include "study/bounds.hpp"
#include "study/evaluations.hpp"
#include "study/race/race.hpp"
#include "study/selection/subset_search.hpp"

namespace flockfit::study {
namespace {

Tuned conclude_race(const Context& context, const search::Chain& chain, const Runner& winner,
                    const data::Samples& samples, report::Evaluations evaluations) {
  if (!std::isfinite(winner.score)) {
    throw InputError(
        "none of the {} candidates could be solved. Lower the range of gamma under [parameters], or scale the data.",
        evaluations.list.size());
  }
  const data::Dataset& dataset = *winner.trial.dataset;
  const ModelObjective objective(context, winner.trial.design, samples, dataset.ordered);
  const auto position = std::ranges::find(evaluations.trials, winner.name) - evaluations.trials.begin();
  Tuned tuned{.trial = winner.trial, .candidate = winner.candidate, .front = winner.front};
  tuned.search = {.objective = context.pipeline.search->objectives.front(),
                  .optimizer = objective.space().selects_features() ? SubsetSearch(context, objective, chain).title()
                                                                    : chain.title(),
                  .parameters = named_parameters(objective.design(), winner.candidate),
                  .score = winner.score,
                  .stopped_by = name_of(winner.stop),
                  .evaluations = std::move(evaluations),
                  .landscape = landscape_of(objective, position, context.pipeline.report.grid)};
  if (!winner.was_interrupted()) {
    tuned.warnings = limiting_bounds(objective, winner.candidate, winner.score, context.pipeline.search->expand_bounds);
  }
  if (samples.size() < dataset.train.size()) {
    const bool distinct = context.pipeline.search->distinct.value_or(false);
    tuned.notes.push_back(fmt::format("The score is from {} {}rows (search.rows{}); the model learns from all {}.",
                                      samples.size(), distinct ? "distinct " : "", distinct ? ", search.distinct" : "",
                                      dataset.train.size()));
  }
  return tuned;
}

}  // namespace

search::Chain chain_of(const Context& context) {
  const pipeline::Pipeline& pipeline = context.pipeline;
  return {context.catalog, pipeline.search->optimizer, pipeline.islands.value_or(search::IslandOptions{})};
}

Tuned tune(const Context& context, const std::vector<data::Dataset>& forms) {
  const pipeline::Pipeline& pipeline = context.pipeline;
  const pipeline::SearchOptions& options = *pipeline.search;
  const std::vector<Trial> trials = plan_trials(pipeline, context.catalog, forms);
  const search::Chain chain = chain_of(context);
  const Rounds rounds(pipeline, forms.front().train);
  // A selection's repeats have folds of their own, and do not compete.
  const std::size_t repeats = pipeline::selects_features(options, context.catalog) ? 1 : options.repeats;

  report::Evaluations evaluations;
  const auto race = [&](std::size_t repeat) {
    return Race(context.repeat(repeat), chain, rounds, evaluations)
        .run(trials, repeats > 1 ? fmt::format(", repeat {}", repeat + 1) : "");
  };
  Race::Result best = race(0);
  for (std::size_t repeat = 1; repeat < repeats && !best.winner.was_interrupted(); ++repeat) {
    const Race::Result next = race(repeat);
    if (std::pair(best.round, next.winner.merit) < std::pair(next.round, best.winner.merit)) best = next;
    if (next.winner.was_interrupted()) best.winner.stop = search::Stop::interrupted;
  }
  Tuned tuned = conclude_race(context, chain, best.winner, rounds.samples(best.round, *best.winner.trial.dataset),
                              std::move(evaluations));
  std::ranges::copy(best.notes, std::back_inserter(tuned.notes));
  return tuned;
}

}  // namespace flockfit::study
