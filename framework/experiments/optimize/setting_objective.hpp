#pragma once

#include <optional>
#include <vector>

#include "experiments/optimize/improvement.hpp"
#include "experiments/optimize/settings.hpp"

namespace flockfit::experiments {

/// A request as something to search. Its constraints are the user's, then for a proposal its distance from the earlier
/// ones, and then the support of each model.
class SettingObjective : public search::Objective {
 public:
  /// Both must outlive it. Throws InputError for a request that does not fit the models.
  SettingObjective(const Quantities& quantities, const OptimizeRequest& request);

  [[nodiscard]] const search::Box& box() const override { return settings_.box(); }
  [[nodiscard]] std::size_t count() const override { return goals_.size(); }
  [[nodiscard]] std::size_t constraints() const override;
  [[nodiscard]] bool takes_whole_numbers() const override { return true; }
  [[nodiscard]] double unit(std::size_t index) const override;
  void score(std::span<const double> points, std::span<double> values, std::span<double> gradients) const override;
  /// The supported region may be a tiny part of the box, so populations begin at real rows.
  void propose_start(Random& random, std::span<double> point) const override;

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const std::vector<Support>& supports() const { return supports_; }
  /// Each is to be minimized.
  [[nodiscard]] const std::vector<Linear>& goals() const { return goals_; }
  /// Some real rows, each moved into the box.
  [[nodiscard]] const std::vector<search::Point>& starts() const { return starts_; }

  /// From now on, the value is minus the logarithm of the expected improvement on this value of the goal.
  void seek_improvement(double incumbent);
  /// Counts this point as an experiment that came out as predicted, and keeps later points away from it.
  void believe(std::span<const double> point);

 private:
  /// How much the sum can vary over the training rows.
  [[nodiscard]] double spread_of(const Linear& sum) const;
  [[nodiscard]] double log_improvement(const Vector& row) const;
  /// The distance to the nearest earlier proposal: the largest change of any input, as a share of its range.
  [[nodiscard]] double novelty(const Vector& row) const;

  const Quantities& quantities_;
  const OptimizeRequest& request_;
  std::vector<Support> supports_;
  Settings settings_;
  std::vector<Linear> goals_;
  std::vector<search::Point> starts_;
  std::optional<double> incumbent_;
  std::vector<Vector> proposed_;
  /// With proposals, for each model that the goal depends on.
  std::vector<std::pair<const ModelPart*, Posterior>> posteriors_;
};

}  // namespace flockfit::experiments
