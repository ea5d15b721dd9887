#pragma once

#include <string>
#include <vector>

#include "host/catalog.hpp"
#include "search/search.hpp"

namespace flockfit::search {

/// Optimizers that run in turn, each from the best so far.
struct Chain {
  Chain() = default;

  /// `text` is names or labels joined by +. Throws InputError with the nearest name.
  Chain(const host::Catalog& catalog, const std::string& text, const IslandOptions& islands = {});

  /// Their optimizers; `run_chain` sets the rest.
  std::vector<Stage> stages;

  [[nodiscard]] bool needs_gradients() const;

  /// Throws InputError if an optimizer needs what the objective lacks.
  void require_abilities(const Objective& objective) const;

  /// For results, which name the variants that were used: "boa (balanced)+nelder-mead".
  [[nodiscard]] std::string title() const;
};

/// The chain of `text`, whose optimizers are then defined in `catalog` with the values of their options.
Chain use_chain(host::Catalog& catalog, const std::string& text, const std::optional<IslandOptions>& islands);

/// The last stage is sure of a fifth of the budget, and every stage inherits what earlier ones leave. The first
/// begins with `starts`, if there are any.
Stop run_chain(Search& search, const Chain& chain, const Limits& limits, const std::vector<Point>& starts = {});

/// Shares the limits out as `run_chain` does, and leaves it to `run` to give each stage its starts and run it.
Stop run_stages(Search& search, const Chain& chain, const Limits& limits, const std::function<Stop(Stage)>& run);

/// Calls run(turn, share) for each turn. They share the limits equally, and each inherits what earlier ones leave.
Stop take_turns(const Search& search, const Limits& limits, std::size_t turns,
                const std::function<Stop(std::size_t turn, const Limits& share)>& run);

}  // namespace flockfit::search
