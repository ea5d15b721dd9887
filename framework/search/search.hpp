#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "host/optimizer.hpp"
#include "search/history.hpp"
#include "search/scorer.hpp"

namespace flockfit::search {

class Island;

/// One step of a chain: a run of one optimizer, or of several as islands.
struct Stage {
  /// One for each island.
  std::vector<host::Configured> optimizers;
  /// Generations between two exchanges of the islands' best points.
  std::size_t exchange_every = 0;
  /// With neither `evaluations` nor `generations`, the stage does nothing. `seconds` counts from the stage's start.
  Limits limits;
  /// Points for the first population, the best first. A local search begins at the first.
  std::vector<Point> starts;
  /// The part of the objective's box to search, if not all of it. A coordinate with equal bounds is held there, and
  /// the optimizer never sees it.
  Box box;
  /// Turns a point's values, each divided by its `Objective::unit`, into the one that the optimizer is told. Without
  /// it, an optimizer for several objectives is told them all, and any other the first.
  std::function<double(std::span<const double>)> scalarize;

  [[nodiscard]] bool needs_gradients() const { return std::ranges::any_of(optimizers, host::needs_gradients); }
  /// Throws InputError, naming the optimizer, if one needs gradients that the objective lacks.
  void require_abilities(const Objective& objective) const;
};

/// The ask, score, tell loop. It owns budgets, stop rules, random streams and the journal.
class Search {
 public:
  Search(const Objective& objective, const Context& context);

  /// Throws InputError if an optimizer needs gradients that the objective lacks.
  Stop run(const Stage& stage);

  /// Makes room in the history for this many points.
  void reserve(std::size_t points) { history_.points.reserve(numbers_to_reserve(points, history_.dimensions)); }

  /// Scores these points, as a stage of its own with this label.
  void score(const std::string& label, const std::vector<Point>& points);

  [[nodiscard]] const Objective& objective() const { return objective_; }
  [[nodiscard]] const History& history() const { return history_; }
  [[nodiscard]] History take_history() { return std::move(history_); }

 private:
  /// Adds a stage to the history, and returns its position.
  std::uint32_t open_stage(const std::string& label);
  /// Adds a batch's scored points to the history, which has their origins already.
  void add_to_history(std::span<const double> points, const Scorer::Scores& scores);
  Stop run_islands(std::deque<Island>& islands, std::uint32_t first_stage, bool with_gradients, double seconds);

  const Objective& objective_;
  std::uint64_t seed_;
  Progress* progress_;
  Scorer scorer_;
  History history_;
};

}  // namespace flockfit::search
