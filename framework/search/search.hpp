#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "host/plugin.hpp"
#include "search/history.hpp"
#include "search/objective.hpp"
#include "search/options.hpp"

namespace flockfit::search {

class Cluster;
class Journal;

/// Hears of every search's progress, from any thread.
class Watcher {
 public:
  virtual ~Watcher() = default;

  /// So many more evaluations are planned.
  virtual void expect(std::int64_t evaluations) = 0;
  virtual void advance(std::size_t evaluations, double best) = 0;
  /// Names what the program does next, when that is not searching.
  virtual void announce(const std::string& activity) = 0;
};

/// What all searches of a study share. Any of these may be null.
struct Services {
  Journal* journal = nullptr;
  Cluster* cluster = nullptr;
  Watcher* watcher = nullptr;
};

/// One optimizer's turn, or that of several as islands.
struct Stage {
  /// One for each island.
  std::vector<host::Configured> optimizers;
  /// Generations between two exchanges of the islands' best points.
  std::size_t exchange_every = 0;
  /// With neither `evaluations` nor `generations`, the stage does nothing. `seconds` counts from the stage's start.
  Limits limits;
  /// Points for the first population, the best first. With any, the first is also where a local search begins.
  std::vector<Point> starts;
  /// The part of the objective's box to search, if not all of it. A coordinate with equal bounds is held there, and
  /// the optimizer never sees it.
  Box box;
  /// Turns a point's values, each divided by its `Objective::unit`, into the one that the optimizer is told. Without
  /// it, an optimizer for several objectives is told them all, and any other the first.
  std::function<double(std::span<const double>)> scalarize;
};

/// The ask, score, tell loop. It owns budgets, stop rules, random streams and the journal.
class Search {
 public:
  /// `name` tells this search from the study's others in the journal, and must be the same after a resume. The
  /// optimizers' random streams depend on `seed` and the stage's position alone.
  Search(const Objective& objective, const std::string& name, std::uint64_t seed, Services services);
  ~Search();

  /// Throws InputError if an optimizer needs gradients that the objective lacks.
  Stop run(const Stage& stage);

  /// Makes room in the history for so many coordinates in all.
  void reserve(std::size_t numbers);

  /// Scores these points, as a stage of its own with this label.
  void score(const std::string& label, const std::vector<Point>& points);

  [[nodiscard]] const Objective& objective() const;
  [[nodiscard]] const History& history() const;
  [[nodiscard]] History take_history();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Throws InputError, naming the optimizer, if the objective has no gradient.
void require_gradients(const Objective& objective, const host::Configured& optimizer);

}  // namespace flockfit::search
