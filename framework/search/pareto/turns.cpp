#include "search/pareto/turns.hpp"

#include <algorithm>

#include "base/stopwatch.hpp"

namespace flockfit::search {

Stop take_turns(const Search& search, const Limits& limits, std::size_t turns,
                const std::function<Stop(std::size_t turn, const Limits& share)>& run) {
  const History& history = search.history();
  const std::size_t end = history.size() + limits.evaluations;
  const Stopwatch watch;
  Stop stop = Stop::evaluations;
  for (std::size_t turn = 0; turn < turns && stop != Stop::interrupted && stop != Stop::nothing_to_search; ++turn) {
    const std::size_t left = turns - turn;
    Limits share = limits;
    share.generations = (limits.generations + left - 1) / turns;
    if (limits.evaluations > 0) share.evaluations = (end - history.size() + left - 1) / left;
    if (limits.evaluations > 0 && share.evaluations == 0) return Stop::evaluations;
    // A turn whose time is up still begins, and ends at once: the ranks' clocks differ, but their steps must not.
    if (limits.seconds > 0)
      share.seconds = std::max((limits.seconds - watch.seconds()) / static_cast<double>(left), 1e-9);
    stop = run(turn, share);
  }
  return stop;
}

}  // namespace flockfit::search
