#pragma once

#include <map>

#include "../switches.hpp"

namespace flockfit::sdk {

/// A subset that has been proposed.
struct Tried {
  /// Its best point so far.
  Candidate best;
  /// How often its other coordinates were tuned, and how often a move began at it.
  std::size_t tunings = 0;
  std::size_t moves = 0;
  /// Of a tuning, as a share of the box.
  double step = 0.05;
};

/// Remembers every subset, and ranks the best of each size.
class Subsets {
 public:
  /// The best first.
  using Level = std::vector<Tried*>;

  /// False if it was proposed before.
  bool claim(const Subset& subset) { return tried_.try_emplace(subset).second; }

  void record(const Subset& subset, const Candidate& scored) {
    Tried& entry = tried_[subset];
    const bool improved = entry.best.x.empty() || better(scored, entry.best);
    // The one-fifth rule: a step grows while more than a fifth of the tunings succeed.
    if (!entry.best.x.empty()) entry.step = std::clamp(entry.step * (improved ? 1.5 : 0.9), 1e-9, 0.3);
    if (!improved) return;
    entry.best = scored;

    Level& level = levels_[subset.size()];
    std::erase(level, &entry);
    const auto score = [](const Tried* other) { return other->best.score; };
    level.insert(std::ranges::upper_bound(level, scored.score, {}, score), &entry);
    if (level.size() > ranked) {
      level.back()->best.x = Point();  // In a wide table, the points of all subsets would fill the memory.
      level.pop_back();
    }
  }

  /// One for each size, from the smallest to one past that of the best subset.
  [[nodiscard]] std::vector<const Level*> useful_levels() const {
    std::vector<const Level*> levels;
    for (const auto& entry : levels_) levels.push_back(&entry.second);
    const auto best =
        std::ranges::min_element(levels, {}, [](const Level* level) { return level->front()->best.score; });
    levels.resize(std::min<std::size_t>(levels.size(), best - levels.begin() + 2));
    return levels;
  }

  /// Shares one kind of effort out by rank: the second best gets a quarter as much as the best, and so on.
  static Tried& next_in_turn(const Level& level, std::size_t Tried::*effort) {
    const auto load = [&](std::size_t rank) { return (level[rank]->*effort + 1) * (rank + 1) * (rank + 1); };
    std::size_t next = 0;
    for (std::size_t rank = 1; rank < level.size(); ++rank) {
      if (load(rank) < load(next)) next = rank;
    }
    ++(level[next]->*effort);
    return *level[next];
  }

 private:
  static constexpr std::size_t ranked = 16;

  std::map<Subset, Tried> tried_;
  std::map<std::size_t, Level> levels_;
};

}  // namespace flockfit::sdk
