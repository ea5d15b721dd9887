#include "tune/race/entrant.hpp"

#include <algorithm>

#include "model/training.hpp"
#include "search/budget.hpp"
#include "tune/bounds.hpp"
#include "tune/evaluations.hpp"
#include "tune/policy.hpp"
#include "tune/selection/subset_search.hpp"

namespace flockfit::tune {
namespace {

constexpr double unscored = std::numeric_limits<double>::infinity();

/// As in Akaike's criterion, each parameter has to add search.parameter_penalty to the log-likelihood of the `rows`
/// that were scored.
double penalized(double score, model::Metric metric, std::size_t rows, const FitPlan& plan, const Trial& trial) {
  const double cost = plan.spec.search.parameter_penalty.value_or(0) *
                      static_cast<double>(trial.design.parameters.degrees_of_freedom()) / static_cast<double>(rows);
  if (metric == model::Metric::evidence) return score + 2 * cost;
  return score * std::exp(metric == model::Metric::mse ? 2 * cost : cost);
}

/// Positions in the history by rising score, at ever wider steps. Neighbours in that order are nearly the same model,
/// so if one cannot be trained the next will hardly do better.
Indices spaced_ranks(const search::History& history) {
  Indices order = data::positions(0, history.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return history.score(index); });
  Indices spaced;
  for (std::size_t rank = 0; rank < order.size() && std::isfinite(history.score(order[rank])); rank += 1 + rank / 2) {
    spaced.push_back(order[rank]);
  }
  return spaced;
}

}  // namespace

// With expand_bounds, each set of ranges gets half of the remaining budget, and the last gets all of it.
void Entrant::search(const search::Context& context, const data::Samples& samples, const Limits& limits) {
  search::Budget budget(limits);
  bool may_widen = plan_->spec.search.expand_bounds;
  for (std::size_t widenings = 0;; ++widenings) {
    const std::size_t before = evaluations.list.size();
    search_ranges(context.part(std::to_string(widenings)), samples, budget.share(1, may_widen ? 2 : 1));
    budget.spend(evaluations.list.size() - before);
    if (!may_widen || was_interrupted() || !budget.covers(1) || !has_score()) return;

    const bool widened = widen_ranges(design, best.candidate);
    if (!widened && (limits.evaluations == 0 || stop != Stop::evaluations)) return;
    may_widen = widened && widenings + 1 < policy::most_widenings;
  }
}

void Entrant::start_again() {
  for (std::size_t k = 0; k < best.candidate.parameters.size(); ++k) {
    design.parameters.set_start(k, best.candidate.parameters[k]);
  }
  best.score = merit = unscored;
  runners_up.clear();
}

void Entrant::rescore(const search::Context& context, const data::Samples& samples) {
  const ModelObjective objective(*plan_, design, samples);
  search::Search search(objective, context);
  search.score("rescored", {objective.space().encode(best.candidate)});
  best.score = merit = unscored;
  runners_up.clear();
  record(objective, search.history());
}

double Entrant::train_and_measure(const data::Samples& samples) try {
  const std::uint64_t seed = plan_->spec.seed;
  const data::Validation validation = plan_->validation(samples);
  const Indices rows = model::rows_to_hold_out(samples, validation, data::positions(0, samples.size()), seed);
  const Matrix residuals = model::train(design, best.candidate, samples, validation, rows, seed).held_out.residuals;
  const double error = std::sqrt(residuals.array().square().mean());
  merit = std::isfinite(error) ? penalized(error, model::Metric::rmse, residuals.rows(), *plan_, trial()) : unscored;
  return error;
} catch (const model::Unsolvable&) {
  return merit = unscored;
}

void Entrant::search_ranges(const search::Context& context, const data::Samples& samples, const Limits& limits) {
  const ModelObjective objective(*plan_, design, samples);
  search::Search search(objective, context);
  if (plan_->selection) {
    const SubsetSearch subsets(*plan_, objective);
    optimizer_title = subsets.title();
    stop = subsets.run(search, context.seed, limits, front);
  } else {
    std::vector<search::Point> starts;
    if (has_score() && searched_rows_ >= std::min(samples.size(), policy::fewest_rows_to_build_on)) {
      starts.push_back(objective.space().encode(best.candidate));
    }
    optimizer_title = plan_->chain.title();
    stop = search::run_chain(search, plan_->chain, limits, starts);
  }
  searched_rows_ = samples.size();
  record(objective, search.history());
}

void Entrant::record(const ModelObjective& objective, const search::History& history) {
  list_evaluations(evaluations, name, objective, history);
  if (!front.subsets.empty()) {
    best = {&trial(), front.subsets[front.chosen].candidate, front.subsets[front.chosen].score};
    merit = front.merit;
    return;
  }
  for (const std::size_t index : spaced_ranks(history)) {
    Choice choice{&trial(), objective.space().decode(history.point(index)),
                  objective.without_tie_break(history.score(index))};
    if (choice.score < best.score) {
      std::swap(choice, best);
      merit = penalized(best.score, plan_->metric, objective.scored_rows(), *plan_, trial());
    }
    if (std::isfinite(choice.score)) runners_up.push_back(std::move(choice));
  }
}

}  // namespace flockfit::tune
