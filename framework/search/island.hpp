#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/optimizer.hpp"
#include "search/search.hpp"
#include "search/subspace.hpp"

namespace flockfit::search {

/// One optimizer within a stage, with its share of the budget. A stage without [islands] has one.
class Island {
 public:
  struct Migrant {
    Point point;
    std::vector<double> values;
  };

  /// All arguments but `random` must outlive it.
  Island(const Objective& objective, const Stage& stage, const Subspace& space, std::size_t index, Random random);

  /// Appends its next batch to `points`, cut to its budget, and returns its size: 0 once it has stopped.
  std::size_t ask(std::vector<double>& points);

  /// Takes that batch's values, in the objective's units, and its gradients if any island needs them.
  void tell(std::span<const double> values, std::span<const double> gradients);

  /// Its best point if a migration is due, and otherwise null.
  [[nodiscard]] const Migrant* emigrant() const;

  /// The migrant replaces the next batch's worst point, if it is better.
  void receive_migrant(const Migrant& migrant);

  [[nodiscard]] std::size_t generation() const { return generation_; }
  [[nodiscard]] std::optional<Stop> stopped_by() const { return stopped_by_; }

 private:
  [[nodiscard]] host::OptimizerTask task() const;
  /// Turns the objective's scores into those that the optimizer is told: divided by their units, scalarized, and
  /// ranked by their constraints.
  void convert_scores(std::span<const double> values, std::span<const double> gradients);
  void admit_migrant();
  void update_best();
  void end_generation();
  [[nodiscard]] double progress() const;

  const Objective& objective_;
  const Stage& stage_;
  const Subspace& space_;
  bool needs_gradients_;
  /// How many values the optimizer is told for a point.
  std::size_t value_count_;
  std::size_t constraint_count_;
  std::size_t budget_;
  std::vector<double> units_;

  std::size_t spent_ = 0;
  std::size_t generation_ = 0;
  std::optional<Stop> stopped_by_;

  // The batch, as the optimizer sees it.
  std::vector<double> points_;
  std::vector<double> values_;
  std::vector<double> gradients_;
  bool ends_generation_ = false;

  Migrant best_;
  std::optional<Migrant> immigrant_;
  /// For each value of a point: the lowest so far, and the lowest when it last fell by more than the tolerance.
  std::vector<double> lowest_;
  std::vector<double> lowest_at_last_gain_;
  std::size_t idle_generations_ = 0;

  std::optional<host::Optimizer> optimizer_;
};

}  // namespace flockfit::search
