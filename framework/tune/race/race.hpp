#pragma once

#include "tune/race/entrant.hpp"
#include "tune/race/rounds.hpp"

namespace flockfit::tune {

struct RaceResult {
  Entrant winner;
  /// The winner's best, then other candidates of the last round by rising score.
  std::vector<Choice> ranked;
  /// The last round that was run.
  std::size_t round = 0;
  /// Whether the deciding rows ranked the entrants. Their merits are then errors on those rows.
  bool decided = false;
  Notes notes;
};

/// Successive halving over the plan's trials. All of them are searched on the first round's rows. Each later round
/// scores their best candidates again on its own rows, and goes on with a few. A round gets half of the remaining
/// budget, and the last gets all of it.
///
/// Adds what it scores to `evaluations`, with `suffix` after each trial's name.
[[nodiscard]] RaceResult race(const FitPlan& plan, const search::Context& context, const Rounds& rounds,
                              const std::string& suffix, Evaluations& evaluations);

/// Calls work(0) to work(count - 1), each of which searches on this many rows. They run side by side if memory allows,
/// since one small system cannot keep all cores busy.
void for_each_search(const FitPlan& plan, const search::Context& context, std::size_t rows, std::size_t count,
                     const std::function<void(std::size_t)>& work);

}  // namespace flockfit::tune
