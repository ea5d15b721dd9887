#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "host/plugin.hpp"
#include "search/history.hpp"
#include "search/objective.hpp"

namespace flockfit::search {

class Cluster;
class ScoreStore;

/// What all searches of a study share. Any of these may be null.
struct Services {
  ScoreStore* store = nullptr;
  Cluster* cluster = nullptr;
  Progress* progress = nullptr;
};

/// Which of a study's searches this is.
struct Context {
  /// Tells its scores from all others in the journal, so it must be the same after a resume.
  std::string name;
  /// The optimizers' random streams depend on this and on the stage's position alone.
  std::uint64_t seed = 0;
  Services services;

  /// For a search on other rows, or with another kernel or box.
  [[nodiscard]] Context part(const std::string& label) const { return {name + "/" + label, seed, services}; }

  /// For the same search with other random numbers. Repeat 0 keeps the seed.
  [[nodiscard]] Context repeat(std::size_t index) const {
    return {name, index == 0 ? seed : Random(seed, "repeat " + std::to_string(index)).bits() >> 33, services};
  }

  void expect(std::size_t evaluations) const {
    if (services.progress != nullptr) services.progress->expect(static_cast<std::int64_t>(evaluations));
  }

  void announce(const std::string& activity) const {
    if (services.progress != nullptr) services.progress->announce(activity);
  }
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
  Search(const Objective& objective, const Context& context);
  ~Search();

  /// Throws InputError if an optimizer needs gradients that the objective lacks.
  Stop run(const Stage& stage);

  /// Makes room in the history for this many points.
  void reserve(std::size_t points);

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
