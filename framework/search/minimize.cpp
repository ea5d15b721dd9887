#include "search/minimize.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "search/integers.hpp"
#include "search/pareto/front_search.hpp"

namespace flockfit::search {

std::string default_optimizer(std::size_t objectives) {
  return objectives > 1 ? "nsga2" : "gwo+nelder-mead";
}

std::size_t default_evaluations(std::size_t dimensions) {
  return dimensions == 0 ? 1 : std::clamp<std::size_t>(300 + 100 * dimensions, 500, 5000);
}

Limits with_budget(Limits limits, std::size_t evaluations) {
  if (limits.evaluations == 0 && limits.generations == 0) limits.evaluations = evaluations;
  return limits;
}

MinimizePlan::MinimizePlan(const MinimizeSpec& asked, host::Catalog catalog, const Objective& objective) : spec(asked) {
  catalog = catalog.with(spec.labels);
  if (spec.optimizer.empty()) spec.optimizer = default_optimizer(objective.count());
  spec.limits = with_budget(spec.limits, default_evaluations(objective.box().dimensions()));
  chain = use_chain(catalog, spec.optimizer, spec.islands);
  chain.require_abilities(objective);
  spec.labels = catalog.labels();

  const Box& box = objective.box();
  if (spec.start.empty()) return;
  if (spec.start.size() != box.dimensions()) {
    throw InputError("the start has {}, but the box has {}", counted(spec.start.size(), "coordinate"),
                     box.dimensions());
  }
  for (std::size_t j = 0; j < box.dimensions(); ++j) {
    if (spec.start[j] >= box.lower[j] && spec.start[j] <= box.upper[j]) continue;
    throw InputError("coordinate {} of the start is {}, but must be from {} to {}", j + 1, spec.start[j], box.lower[j],
                     box.upper[j]);
  }
  if (objective.takes_whole_numbers()) round_integers(box, spec.start);
}

Minimum minimize(const Objective& objective, const MinimizePlan& plan, const Context& context, Tracking tracking) {
  Limits limits = plan.spec.limits;
  Search search(objective, context, std::move(tracking));
  search.reserve(limits.evaluations);
  std::vector<Point> starts;
  if (!plan.spec.start.empty()) {
    starts = {plan.spec.start};
    if (!search.score("start", starts)) return {search.take_history(), Stop::interrupted};
    if (limits.evaluations == 1) return {search.take_history(), Stop::evaluations};
    if (limits.evaluations > 0) --limits.evaluations;
  }
  const Stop stop =
      objective.count() > 1 ? search_front(search, plan.chain, limits) : run_chain(search, plan.chain, limits, starts);
  return {search.take_history(), stop};
}

void require_finite_score(const History& history, std::string_view name) {
  if (history.size() > 0 && std::isfinite(history.score(history.best))) return;
  throw InputError("{} gave NaN or infinity for each of {} points", name, history.evaluations);
}

}  // namespace flockfit::search
