#include "tune/tuning.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "tune/bounds.hpp"
#include "tune/evaluations.hpp"
#include "tune/race/race.hpp"
#include "tune/selection/subset_search.hpp"

namespace flockfit::tune {

Tuned tune(const FitPlan& plan, const search::Context& context, const Indices& rows) {
  const SearchOptions& options = plan.spec.search;
  const Rounds rounds(plan.spec, plan.dataset().train, rows);
  // A selection's repeats have folds of their own, so their scores cannot compete.
  const std::size_t repeats = plan.selection ? 1 : options.repeats;
  Evaluations evaluations;
  const auto run_race = [&](std::size_t repeat) {
    const std::string suffix = repeats > 1 ? fmt::format(", repeat {}", repeat + 1) : "";
    return race(plan, context.repeat(repeat), rounds, suffix, evaluations);
  };
  RaceResult best = run_race(0);
  for (std::size_t repeat = 1; repeat < repeats && !best.winner.was_interrupted(); ++repeat) {
    const RaceResult next = run_race(repeat);
    // Merits compare only between races that came equally far, and one that came further has seen more rows.
    const auto reach = [](const RaceResult& result) { return std::pair(result.round, result.decided); };
    if (reach(next) > reach(best) || (reach(next) == reach(best) && next.winner.merit < best.winner.merit)) best = next;
    if (next.winner.was_interrupted()) best.winner.stop = Stop::interrupted;
  }

  Entrant& winner = best.winner;
  if (!winner.has_score()) {
    throw InputError(
        "none of the {} candidates could be solved. Lower the range of gamma under [parameters], or scale the data.",
        evaluations.list.size());
  }
  const Indices& scored = rounds.rows(best.round);
  if (scored.size() < rows.size()) {
    const bool distinct = options.distinct.value_or(false);
    best.notes.insert(
        best.notes.begin(),
        fmt::format("The score is from {} {}rows (search.rows{}); the model learns from all {}.", scored.size(),
                    distinct ? "distinct " : "", distinct ? ", search.distinct" : "", rows.size()));
  }
  Indices seen;
  std::ranges::set_union(rounds.rows(rounds.count() - 1), rounds.deciding(), std::back_inserter(seen));
  SearchResult search{.objective = options.objectives.front(),
                      .optimizer = winner.optimizer_title,
                      .parameters = named_parameters(winner.design, winner.best.candidate),
                      .score = winner.best.score,
                      .stopped_by = winner.stop,
                      .evaluations = std::move(evaluations)};
  return {std::move(best.ranked),  std::move(winner.design), winner.name,
          std::move(winner.front), std::move(search),        scored,
          std::move(seen),         std::move(best.notes)};
}

Tuned tune(const FitPlan& plan, const search::Context& context) {
  return tune(plan, context, data::positions(0, plan.dataset().train.size()));
}

Notes diagnose(const FitPlan& plan, Tuned& tuned) {
  const Choice& best = tuned.best();
  const data::Samples samples = best.trial->dataset->train.subset(tuned.scored_rows);
  const ModelObjective objective(plan, tuned.design, samples);
  const std::vector<std::string>& trials = tuned.search.evaluations.trials;
  tuned.search.landscape =
      landscape_of(objective, std::ranges::find(trials, tuned.trial_name) - trials.begin(), plan.spec.landscape_grid);
  if (tuned.was_interrupted()) return {};
  return limiting_bounds(objective, best.candidate, best.score, plan.spec.search.expand_bounds);
}

std::string optimizer_title(const FitPlan& plan) {
  std::string title = plan.chain.title();
  if (!plan.chain.needs_gradients() && !plan.selection) return title;
  const Rounds rounds(plan.spec, plan.dataset().train, data::positions(0, plan.dataset().train.size()));
  for (const Trial& trial : plan.trials) {
    const data::Samples samples = trial.dataset->train.subset(rounds.rows(0));
    const ModelObjective objective(plan, trial.design, samples);
    plan.chain.require_abilities(objective);
    if (plan.selection) title = SubsetSearch(plan, objective).title();
  }
  return title;
}

}  // namespace flockfit::tune
