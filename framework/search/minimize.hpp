#pragma once

#include "search/chain.hpp"

namespace flockfit::search {

/// The optimizer when none is named.
[[nodiscard]] std::string default_optimizer(std::size_t objectives);

/// The budget when none is given.
[[nodiscard]] std::size_t default_evaluations(std::size_t dimensions);

/// These limits, with `evaluations` if they have neither evaluations nor generations.
[[nodiscard]] Limits with_budget(Limits limits, std::size_t evaluations);

struct MinimizePlan {
  /// Fills in what the spec leaves open. Throws InputError for an unknown optimizer, for one that the objective
  /// cannot serve, and for a start outside the box.
  MinimizePlan(const MinimizeSpec& asked, host::Catalog catalog, const Objective& objective);

  /// With every default filled in and every optimizer's options listed.
  MinimizeSpec spec;
  Chain chain;
};

struct Minimum {
  History history;
  Stop stopped_by;
};

/// Searches for the lowest value, or with several objectives for their front.
[[nodiscard]] Minimum minimize(const Objective& objective, const MinimizePlan& plan, const Context& context,
                               Tracking tracking = {});

/// Throws InputError if the objective, which the message calls `name`, failed at every point.
void require_finite_score(const History& history, std::string_view name);

}  // namespace flockfit::search
