#pragma once

#include <flockfit/pareto.hpp>
#include <map>
#include <optional>

#include "../switches.hpp"

namespace flockfit::sdk {

/// A subset that has been proposed.
struct Tried {
  /// Its best point so far.
  Candidate best;
  /// The score of the point from which a move last led to it.
  std::optional<double> parent_score;
  /// How often its other coordinates were tuned, and how often a move began at it.
  std::size_t tunings = 0;
  std::size_t moves = 0;
  /// The step size of a tuning, as a fraction of the box's width.
  double step = 0.05;
  bool is_undominated = false;
};

/// Remembers every subset, and ranks the best of each size.
class Subsets {
 public:
  /// The subsets of one size, the best first.
  using Level = std::vector<Tried*>;

  /// Whether a move to this subset is worth scoring, in which case the move is noted. A subset may have scored badly
  /// only because of the parameters that it inherited, so it is tried again from a parent that is a tenth better.
  bool claim(const Subset& subset, double parent_score) {
    std::optional<double>& earlier = tried_[subset].parent_score;
    if (earlier && !(parent_score + 0.1 * std::abs(parent_score) < *earlier)) return false;
    earlier = parent_score;
    return true;
  }

  /// Infinite if it has not been scored.
  [[nodiscard]] double score_of(const Subset& subset) const {
    const auto found = tried_.find(subset);
    return found == tried_.end() ? Candidate().score : found->second.best.score;
  }

  void record(const Subset& subset, const Candidate& scored) {
    Tried& entry = tried_[subset];
    const bool improved = entry.best.x.empty() || better(scored, entry.best);
    // The one-fifth rule: a step grows while more than a fifth of the tunings succeed.
    if (!entry.best.x.empty()) entry.step = std::clamp(entry.step * (improved ? 1.5 : 0.9), 1e-9, 0.3);
    if (!improved) return;
    entry.best = scored;
    offer_to_front(entry);

    Level& level = levels_[subset.size()];
    if (!subset.empty() && !level.empty() && differ_in_cost(scored, level.front()->best)) have_costs_ = true;
    std::erase(level, &entry);
    const auto score = [](const Tried* other) { return other->best.score; };
    level.insert(std::ranges::upper_bound(level, scored.score, {}, score), &entry);
    if (level.size() > ranked) {
      // In a wide table, the points of all subsets would fill the memory.
      if (!level.back()->is_undominated) level.back()->best.x = Point();
      level.pop_back();
    }
  }

  /// One for each size that has been scored, the smallest first.
  [[nodiscard]] std::vector<const Level*> levels() const {
    std::vector<const Level*> all;
    for (const auto& entry : levels_) all.push_back(&entry.second);
    return all;
  }

  /// Whether subsets of one size differ in a later objective, so that the best of each size are not the whole front.
  [[nodiscard]] bool have_costs() const { return have_costs_; }

  /// Each undominated subset, as a level of its own.
  [[nodiscard]] const std::vector<Level>& front() const { return front_; }

  /// Picks the subset to work on next, so that the one of rank r gets 1 / r^2 as much of this effort as the best.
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

  static bool differ_in_cost(const Candidate& a, const Candidate& b) {
    return a.objectives.size() > 1 && std::isfinite(a.score) && std::isfinite(b.score) &&
           !std::equal(a.objectives.begin() + 1, a.objectives.end(), b.objectives.begin() + 1);
  }

  void offer_to_front(Tried& entry) {
    const auto covers_entry = [&](const Level& member) {
      return member.front() != &entry && covers(values_of(member.front()->best), values_of(entry.best));
    };
    if (std::ranges::any_of(front_, covers_entry)) return;
    std::erase_if(front_, [&](const Level& member) {
      member.front()->is_undominated = !covers(values_of(entry.best), values_of(member.front()->best));
      return !member.front()->is_undominated;
    });
    entry.is_undominated = true;
    front_.push_back({&entry});
  }

  std::map<Subset, Tried> tried_;
  std::vector<Level> front_;
  bool have_costs_ = false;
  std::map<std::size_t, Level> levels_;
};

}  // namespace flockfit::sdk
