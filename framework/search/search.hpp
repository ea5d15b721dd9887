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

/// How much of its history a search keeps, and a callback that observes it.
struct Tracking {
  /// If false, the history holds little more than the best point or the front, however long the search runs.
  bool keeps_all = true;
  double seconds_worth_recording = Scorer::usual_seconds_worth_recording;
  /// Sees each scored batch once the history has it. If it returns false, the search ends as if interrupted.
  std::function<bool(const History&, std::span<const double> points, std::span<const double> values)> watch;
};

/// The ask, score, tell loop. It owns budgets, stop rules, random streams and the journal.
class Search {
 public:
  Search(const Objective& objective, const Context& context, Tracking tracking = {});

  /// Throws InputError if an optimizer needs gradients that the objective lacks.
  Stop run(const Stage& stage);

  /// Makes room in the history for this many points.
  void reserve(std::size_t points);

  /// Scores these points, as a stage of its own with this label. Returns false if it was interrupted.
  bool score(const std::string& label, const std::vector<Point>& points);

  [[nodiscard]] const Objective& objective() const { return objective_; }
  [[nodiscard]] const History& history() const { return history_; }
  [[nodiscard]] History take_history() { return std::move(history_); }

 private:
  /// Adds a stage to the history, and returns its position.
  std::uint32_t open_stage(const std::string& label);
  /// Adds the points of a batch from `first` up to `end`.
  void add_to_history(std::span<const double> points, const Scorer::Scores& scores, std::size_t first, std::size_t end,
                      History::Origin origin);
  /// Drops the points that neither a later stage nor the result needs.
  void forget();
  /// Reports a scored batch to the Progress and to `Tracking::watch`. Returns whether to go on.
  bool announce(std::span<const double> points, const Scorer::Scores& scores);
  void report_progress();
  Stop run_islands(std::deque<Island>& islands, std::uint32_t first_stage, bool with_gradients, double seconds);

  const Objective& objective_;
  std::uint64_t seed_;
  Progress* progress_;
  Tracking tracking_;
  Scorer scorer_;
  History history_;
  std::size_t size_after_forgetting_ = 0;
  std::size_t reported_ = 0;
};

}  // namespace flockfit::search
