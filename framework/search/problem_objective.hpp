#pragma once

#include "host/problem.hpp"
#include "search/objective.hpp"

namespace flockfit::search {

/// A problem plugin as an objective.
class ProblemObjective : public Objective {
 public:
  /// With 0 dimensions, the problem chooses. `seed` determines its shifts and rotations.
  ProblemObjective(host::Configured plugin, std::size_t dimensions, std::uint64_t seed)
      : problem_(std::move(plugin), dimensions, Random(seed, "problem")) {}

  [[nodiscard]] const Box& box() const override { return problem_.box(); }
  [[nodiscard]] std::size_t count() const override { return problem_.objectives(); }
  [[nodiscard]] bool has_gradient() const override { return problem_.has_gradient(); }
  [[nodiscard]] Notes warnings() const { return problem_.warnings(); }

  void score(std::span<const double> points, std::span<double> values, std::span<double> gradients) const override {
    problem_.evaluate(points, values);
    if (!gradients.empty()) problem_.differentiate(points, gradients);
  }

 private:
  host::Problem problem_;
};

}  // namespace flockfit::search
