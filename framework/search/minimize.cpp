#include "search/minimize.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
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
}

Minimum minimize(const Objective& objective, const MinimizePlan& plan, const Context& context) {
  const Limits& limits = plan.spec.limits;
  Search search(objective, context);
  search.reserve(limits.evaluations);
  const Stop stop =
      objective.count() > 1 ? search_front(search, plan.chain, limits) : run_chain(search, plan.chain, limits);
  return {search.take_history(), stop};
}

void require_finite_score(const History& history, std::string_view name) {
  if (history.size() > 0 && std::isfinite(history.score(history.best))) return;
  throw InputError("{} gave NaN or infinity for each of {} points", name, history.size());
}

}  // namespace flockfit::search
