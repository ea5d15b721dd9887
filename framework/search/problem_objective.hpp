#pragma once

#include "host/problem.hpp"
#include "search/integers.hpp"
#include "search/objective.hpp"

namespace flockfit::search {

/// A problem plugin as an objective.
class ProblemObjective : public Objective {
 public:
  /// With 0 dimensions, the problem chooses. `seed` determines its shifts and rotations.
  ProblemObjective(host::Configured plugin, std::size_t dimensions, std::uint64_t seed)
      : problem_(std::move(plugin), dimensions, Random(seed, "problem")), box_(with_whole_bounds(problem_.box())) {}

  [[nodiscard]] const Box& box() const override { return box_; }
  [[nodiscard]] std::size_t count() const override { return problem_.objectives(); }
  [[nodiscard]] std::size_t constraints() const override { return problem_.constraints(); }
  [[nodiscard]] bool takes_whole_numbers() const override { return true; }
  [[nodiscard]] bool has_gradient() const override { return problem_.has_gradient(); }
  [[nodiscard]] Notes warnings() const { return problem_.warnings(); }
  [[nodiscard]] host::KnownSolution solution() const { return problem_.solution(); }

  void score(std::span<const double> points, std::span<double> values, std::span<double> gradients) const override {
    problem_.evaluate(points, values);
    if (!gradients.empty()) problem_.differentiate(points, gradients);
  }

 private:
  host::Problem problem_;
  Box box_;
};

}  // namespace flockfit::search
