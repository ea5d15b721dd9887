#include "study/race/runner.hpp"

#include <cmath>

#include "base/error.hpp"
#include "model/training.hpp"
#include "study/bounds.hpp"
#include "study/evaluations.hpp"
#include "study/race/allowance.hpp"
#include "study/selection/subset_search.hpp"

namespace flockfit::study {
namespace {

constexpr std::size_t most_widenings = 4;

/// On fewer rows a search switches off features that matter, and from there no gradient leads back.
constexpr std::size_t fewest_rows_to_build_on = 1000;

/// As in Akaike's criterion, each parameter has to add search.parameter_penalty to the log-likelihood of the rows that
/// are scored.
double penalized(double score, model::Metric metric, std::size_t rows, const Context& context,
                 const model::Design& design) {
  const double penalty = context.pipeline.search->parameter_penalty.value_or(0);
  const double cost = penalty * static_cast<double>(design.parameters.degrees_of_freedom()) / static_cast<double>(rows);
  if (metric == model::Metric::evidence) return score + 2 * cost;
  return score * std::exp(metric == model::Metric::mse ? 2 * cost : cost);
}

std::size_t scored_rows(const ModelObjective& objective) {
  std::size_t held = 0;
  for (const data::Fold& fold : objective.validator().validation().folds) held += fold.held.size();
  return objective.metric() == model::Metric::evidence || held == 0 ? objective.samples().size() : held;
}

}  // namespace

// With expand_bounds, a box gets half of what is left, and the one after the last widening all of it.
void Runner::search(const Context& context, const search::Chain& chain, const data::Samples& samples,
                    const search::Limits& limits) {
  Allowance allowance(limits);
  bool may_widen = context.pipeline.search->expand_bounds;
  for (std::size_t box = 0;; ++box) {
    const std::size_t before = evaluations.list.size();
    search_box(context.part(std::to_string(box)), chain, samples, allowance.share(1, may_widen ? 2 : 1));
    allowance.spend(evaluations.list.size() - before);
    if (!may_widen || was_interrupted() || !allowance.covers(1) || !std::isfinite(score)) return;
    const bool widened = widen_ranges(trial.design, candidate);
    if (!widened && (limits.evaluations == 0 || stop != search::Stop::evaluations)) return;
    may_widen = widened && box + 1 < most_widenings;
  }
}

void Runner::move_up(const Context& context, const data::Samples& samples) {
  const ModelObjective objective(context, trial.design, samples, trial.dataset->ordered);
  search::Search search(objective, context.name, context.seed, context.services);
  search.score("rescored", {objective.space().encode(candidate)});
  score = merit = std::numeric_limits<double>::infinity();
  take_best(context, objective, search.history());
}

double Runner::judge(const Context& context, const data::Samples& samples) {
  const std::uint64_t seed = context.pipeline.seed;
  const data::Validation validation =
      data::plan_validation(samples, context.pipeline.validation, trial.dataset->ordered, seed);
  try {
    const Indices wanted = model::rows_to_hold_out(samples, validation, seed);
    const Vector residuals =
        model::train(trial.design, candidate, samples, validation, wanted, seed).held_out.residuals;
    const double error = std::sqrt(residuals.squaredNorm() / static_cast<double>(residuals.size()));
    merit = penalized(error, model::Metric::rmse, residuals.size(), context, trial.design);
    return error;
  } catch (const model::Unsolvable&) {
    // A candidate that cannot be solved ranks last.
    return merit = std::numeric_limits<double>::infinity();
  }
}

void Runner::search_box(const Context& context, const search::Chain& chain, const data::Samples& samples,
                        const search::Limits& limits) {
  const ModelObjective objective(context, trial.design, samples, trial.dataset->ordered);
  search::Search search(objective, context.name, context.seed, context.services);
  std::vector<search::Point> starts;
  if (std::isfinite(score) && searched_rows_ >= std::min(samples.size(), fewest_rows_to_build_on)) {
    starts.push_back(objective.space().encode(candidate));
  }
  stop = objective.space().selects_features() ? SubsetSearch(context, objective, chain).run(search, limits, front)
                                              : search::run_chain(search, chain, limits, starts);
  searched_rows_ = samples.size();
  take_best(context, objective, search.history());
}

void Runner::take_best(const Context& context, const ModelObjective& objective, const search::History& history) {
  list_evaluations(evaluations, name, objective, history);
  if (!front.subsets.empty()) {
    score = front.subsets[front.chosen].score;
    candidate = front.subsets[front.chosen].candidate;
    merit = front.merit;
  } else if (history.size() > 0 && history.score(history.best) < score) {
    score = history.score(history.best);
    candidate = objective.space().decode(history.point(history.best));
    merit = penalized(score, objective.metric(), scored_rows(objective), context, trial.design);
  }
}

}  // namespace flockfit::study
