#pragma once

#include <functional>

#include "search/search.hpp"

namespace flockfit::search {

/// Calls run(turn, share) for so many turns. They share the limits equally, and each inherits what earlier ones leave.
Stop take_turns(const Search& search, const Limits& limits, std::size_t turns,
                const std::function<Stop(std::size_t turn, const Limits& share)>& run);

}  // namespace flockfit::search
