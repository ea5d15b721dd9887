// Searches with several objectives. Each stage starts from the front of all that was scored before it.
#pragma once

#include "search/chain.hpp"

namespace flockfit::search {

/// Runs one stage to improve the front. A single-objective optimizer is restarted for each of several scalarizations,
/// which share the limits.
Stop run_front_stage(Search& search, Stage stage);

/// Runs one stage to minimize its own `scalarize`.
Stop run_scalarized_stage(Search& search, Stage stage);

/// `run_front_stage` for each stage of a chain.
Stop search_front(Search& search, const Chain& chain, const Limits& limits);

}  // namespace flockfit::search
