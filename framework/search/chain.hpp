#pragma once

#include <string>
#include <vector>

#include "host/catalog.hpp"
#include "search/search.hpp"

namespace flockfit::search {

/// The names or labels that + joins in a chain. Throws InputError if one is missing.
[[nodiscard]] std::vector<std::string> stage_labels(const std::string& chain);

/// Optimizers that run in turn, each from the best so far.
struct Chain {
  Chain() = default;

  /// `text` is names or labels joined by +. Throws InputError with the nearest name.
  Chain(const host::Catalog& catalog, const std::string& text, const IslandOptions& islands = {});

  /// Only their optimizers are set. `run_chain` adds the limits and starts.
  std::vector<Stage> stages;

  [[nodiscard]] bool needs_gradients() const { return std::ranges::any_of(stages, &Stage::needs_gradients); }

  /// Throws InputError if an optimizer needs what the objective lacks.
  void require_abilities(const Objective& objective) const;

  /// For results, which name the variants that were used: "boa (balanced)+nelder-mead".
  [[nodiscard]] std::string title() const;
};

/// Makes the chain, and also defines its optimizers in `catalog`, so that a saved pipeline lists all their options.
Chain use_chain(host::Catalog& catalog, const std::string& text, const std::optional<IslandOptions>& islands);

/// Runs the stages in order. A fifth of the budget is reserved for the last, and each inherits what earlier ones did
/// not use. The first begins with `starts`, if there are any.
Stop run_chain(Search& search, const Chain& chain, const Limits& limits, const std::vector<Point>& starts = {});

/// Divides the limits as `run_chain` does, and calls `run` for each stage, which sets its starts and runs it.
Stop run_stages(Search& search, const Chain& chain, const Limits& limits, const std::function<Stop(Stage)>& run);

/// Calls run(turn, share) for each turn. They share the limits equally, and each inherits what earlier ones leave.
Stop take_turns(const Search& search, const Limits& limits, std::size_t turns,
                const std::function<Stop(std::size_t turn, const Limits& share)>& run);

}  // namespace flockfit::search
