// Chains on several objectives. Each stage starts from the front of all that was scored before it.
#pragma once

#include "search/chain.hpp"

namespace flockfit::search {

/// An optimizer for one objective is started afresh for each of several scalarizations, which share its budget.
Stop search_front(Search& search, const Chain& chain, const Limits& limits);

/// Lowers one function of the values, which gets them as `Stage::scalarize` does.
Stop search_scalarized(Search& search, const Chain& chain, const Limits& limits,
                       const std::function<double(std::span<const double>)>& scalarize);

}  // namespace flockfit::search
