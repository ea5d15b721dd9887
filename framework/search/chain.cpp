#include "search/chain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "search/budget.hpp"

namespace flockfit::search {
namespace {

/// The last stage gets at least 1 / this of a chain's budget.
constexpr std::size_t last_stage_divisor = 5;

/// Converts a limit in generations to evaluations, once the first stage has spent `spent` to reach generation
/// `reached`. That cost is extrapolated to all the generations, and each later stage adds a quarter to the total.
std::size_t implied_evaluations(std::size_t spent, std::size_t reached, std::size_t generations, std::size_t stages) {
  std::size_t budget = spent * (generations + 1) / (reached + 1);
  for (std::size_t stage = 1; stage < stages; ++stage)
    budget += (budget + last_stage_divisor - 2) / (last_stage_divisor - 1);
  return budget;
}

std::string label_with_variant(const host::Configured& optimizer) {
  if (optimizer.plugin->extension(FLOCKFIT_OPTIMIZER_VARIANTS) == nullptr) return optimizer.label;
  for (const host::Option& option : optimizer.plugin->options) {
    const auto* variant = std::get_if<std::string>(&optimizer.options.at(option.name));
    if (variant != nullptr && !option.choices.empty()) return fmt::format("{} ({})", optimizer.label, *variant);
  }
  return optimizer.label;
}

}  // namespace

std::vector<std::string> stage_labels(const std::string& chain) {
  std::vector<std::string> labels = split(chain, '+');
  if (labels.size() > 1 && std::ranges::count(labels, "") > 0) {
    throw InputError("the chain '{}' needs an optimizer on both sides of each +. Name one, or remove the +.", chain);
  }
  return labels;
}

Chain::Chain(const host::Catalog& catalog, const std::string& text, const IslandOptions& islands) {
  for (const std::string& label : stage_labels(text)) {
    stages.push_back({.optimizers = {catalog.resolve(PluginKind::optimizer, label)}});
  }

  Stage& first = stages.front();
  const host::Configured named = first.optimizers.front();
  first.optimizers.clear();
  first.exchange_every = islands.exchange_every;
  for (std::size_t i = 0; i < islands.count; ++i) {
    const auto& labels = islands.optimizers;
    first.optimizers.push_back(labels.empty() ? named
                                              : catalog.resolve(PluginKind::optimizer, labels[i % labels.size()]));
  }
}

void Chain::require_abilities(const Objective& objective) const {
  for (const Stage& stage : stages) stage.require_abilities(objective);
}

std::string Chain::title() const {
  std::vector<std::string> titles;
  for (const Stage& stage : stages) {
    std::vector<std::string> names;
    for (const host::Configured& optimizer : stage.optimizers) {
      std::string name = label_with_variant(optimizer);
      if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
    }
    const std::size_t islands = stage.optimizers.size();
    titles.push_back(islands > 1 ? fmt::format("{} on {} islands", join(names, ", "), islands) : names.front());
  }
  return join(titles, "+");
}

Chain use_chain(host::Catalog& catalog, const std::string& text, const std::optional<IslandOptions>& islands) {
  for (const std::string& label : stage_labels(text)) catalog.use(PluginKind::optimizer, label);
  const IslandOptions options = islands.value_or(IslandOptions{});
  for (const std::string& label : options.optimizers) catalog.use(PluginKind::optimizer, label);
  return {catalog, text, options};
}

Stop run_stages(Search& search, const Chain& chain, const Limits& limits, const std::function<Stop(Stage)>& run) {
  chain.require_abilities(search.objective());
  const History& history = search.history();
  const std::size_t first = history.evaluations;
  Budget budget(limits);
  bool limits_evaluations = limits.evaluations > 0;
  Stop stop = Stop::evaluations;
  for (std::size_t position = 0; position < chain.stages.size(); ++position) {
    const std::size_t later = chain.stages.size() - 1 - position;
    Stage stage = chain.stages[position];
    stage.limits = later == 0 ? budget.share(1, 1) : budget.reserving(last_stage_divisor).share(1, later);
    if (position > 0 || (limits_evaluations && stage.limits.evaluations == 0)) stage.limits.generations = 0;

    const std::size_t before = history.evaluations;
    stop = run(std::move(stage));
    budget.spend(history.evaluations - before);
    if (stop == Stop::interrupted || stop == Stop::nothing_to_search) return stop;
    if (!limits_evaluations && history.evaluations > first) {
      const std::size_t reached = stop == Stop::generations ? limits.generations : history.latest.generation;
      budget.limit_to(
          implied_evaluations(history.evaluations - first, reached, limits.generations, chain.stages.size()));
      limits_evaluations = true;
    }
  }
  return limits.evaluations == 0 && stop == Stop::evaluations ? Stop::generations : stop;
}

Stop take_turns(const Search& search, const Limits& limits, std::size_t turns,
                const std::function<Stop(std::size_t turn, const Limits& share)>& run) {
  Budget budget(limits);
  Stop stop = Stop::evaluations;
  for (std::size_t turn = 0; turn < turns && stop != Stop::interrupted && stop != Stop::nothing_to_search; ++turn) {
    if (!budget.covers(1)) return Stop::evaluations;
    const std::size_t before = search.history().evaluations;
    stop = run(turn, budget.turn(turn, turns));
    budget.spend(search.history().evaluations - before);
  }
  return stop;
}

Stop run_chain(Search& search, const Chain& chain, const Limits& limits, const std::vector<Point>& starts) {
  const History& history = search.history();
  const std::size_t first = history.evaluations;
  return run_stages(search, chain, limits, [&](Stage stage) {
    stage.starts = starts;
    if (history.evaluations > first) stage.starts = {history.copy_of_point(history.best)};
    return search.run(stage);
  });
}

}  // namespace flockfit::search
