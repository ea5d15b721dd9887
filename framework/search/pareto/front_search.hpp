// Searches with several objectives. Each stage starts from the front of all that was scored before it.
#pragma once

#include "search/chain.hpp"

namespace flockfit::search {

/// An optimizer for one objective is started afresh for each of several scalarizations, which share the limits.
Stop advance_front(Search& search, Stage stage);

/// Lowers the stage's own `scalarize`.
Stop advance_scalarized(Search& search, Stage stage);

/// `advance_front` for each stage of a chain.
Stop search_front(Search& search, const Chain& chain, const Limits& limits);

}  // namespace flockfit::search
