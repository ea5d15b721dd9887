#include "search/chain.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "host/optimizer.hpp"

namespace flockfit::search {
namespace {

constexpr std::size_t last_stage_divisor = 5;

/// A stage before the last shares what the last is not sure of equally with the other such stages.
template <class Amount>
Amount stage_share(Amount total, Amount reserved, Amount spent, std::size_t stages_left) {
  if (stages_left == 1) return total - std::min(spent, total);
  return (total - std::min(reserved + spent, total)) / static_cast<Amount>(stages_left - 1);
}

/// The budget of a chain whose first stage was given in generations: as if that had run them all, and each later
/// stage had a quarter of those before it.
std::size_t implied_budget(std::size_t spent, std::size_t reached, std::size_t generations, std::size_t stages) {
  std::size_t budget = spent * (generations + 1) / (reached + 1);
  for (std::size_t stage = 1; stage < stages; ++stage)
    budget += (budget + last_stage_divisor - 2) / (last_stage_divisor - 1);
  return budget;
}

}  // namespace

Chain::Chain(const host::Catalog& catalog, const std::string& text, const IslandOptions& islands) {
  for (const std::string& label : split(text, '+')) {
    stages.push_back({.optimizers = {catalog.resolve(host::Kind::optimizer, label)}});
  }

  Stage& first = stages.front();
  const host::Configured named = first.optimizers.front();
  first.optimizers.clear();
  first.exchange_every = islands.exchange_every;
  for (std::size_t i = 0; i < islands.count; ++i) {
    const auto& labels = islands.optimizers;
    first.optimizers.push_back(labels.empty() ? named
                                              : catalog.resolve(host::Kind::optimizer, labels[i % labels.size()]));
  }
}

bool Chain::needs_gradients() const {
  return std::ranges::any_of(
      stages, [](const Stage& stage) { return std::ranges::any_of(stage.optimizers, host::needs_gradients); });
}

void Chain::require_abilities(const Objective& objective) const {
  for (const Stage& stage : stages) {
    for (const host::Configured& optimizer : stage.optimizers) {
      if (host::needs_gradients(optimizer)) require_gradients(objective, optimizer);
    }
  }
}

std::string Chain::title() const {
  std::vector<std::string> titles;
  for (const Stage& stage : stages) {
    std::vector<std::string> names;
    for (const host::Configured& optimizer : stage.optimizers) {
      const auto variant = optimizer.options.find("variant");
      const auto* text = variant == optimizer.options.end() ? nullptr : std::get_if<std::string>(&variant->second);
      std::string name = text == nullptr ? optimizer.label : fmt::format("{} ({})", optimizer.label, *text);
      if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
    }
    const std::size_t islands = stage.optimizers.size();
    titles.push_back(islands > 1 ? fmt::format("{} on {} islands", join(names, ", "), islands) : names.front());
  }
  return join(titles, "+");
}

Stop share_budget(Search& search, const Chain& chain, const Limits& limits, const std::function<Stop(Stage)>& run) {
  chain.require_abilities(search.objective());
  const History& history = search.history();
  const std::size_t first = history.size();
  const Stopwatch watch;
  std::size_t budget = limits.evaluations;
  Stop stop = Stop::evaluations;
  for (std::size_t position = 0; position < chain.stages.size(); ++position) {
    const std::size_t stages_left = chain.stages.size() - position;
    const std::size_t spent = history.size() - first;
    Stage stage = chain.stages[position];
    stage.limits = limits;
    stage.limits.evaluations =
        stage_share(budget, (budget + last_stage_divisor - 1) / last_stage_divisor, spent, stages_left);
    if (position > 0 || (budget > 0 && stage.limits.evaluations == 0)) stage.limits.generations = 0;
    if (limits.seconds > 0) {
      const double share =
          stage_share(limits.seconds, limits.seconds / last_stage_divisor, watch.seconds(), stages_left);
      stage.limits.seconds = std::max(share, 1e-9);
    }
    stop = run(std::move(stage));
    if (stop == Stop::interrupted || stop == Stop::nothing_to_search) return stop;
    if (budget == 0 && history.size() > first) {
      const std::size_t reached = stop == Stop::generations ? limits.generations : history.origins.back().generation;
      budget = implied_budget(history.size() - first, reached, limits.generations, chain.stages.size());
    }
  }
  return limits.evaluations == 0 && stop == Stop::evaluations ? Stop::generations : stop;
}

Stop run_chain(Search& search, const Chain& chain, const Limits& limits, const std::vector<Point>& starts) {
  const History& history = search.history();
  const std::size_t first = history.size();
  return share_budget(search, chain, limits, [&](Stage stage) {
    stage.starts = starts;
    if (history.size() > first)
      stage.starts = {Point(history.point(history.best).begin(), history.point(history.best).end())};
    return search.run(stage);
  });
}

std::size_t default_evaluations(std::size_t dimensions) {
  return dimensions == 0 ? 1 : std::clamp<std::size_t>(300 + 100 * dimensions, 500, 5000);
}

}  // namespace flockfit::search
