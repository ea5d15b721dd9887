#pragma once

#include <flockfit/box.hpp>
#include <span>
#include <vector>

#include "base/random.hpp"

namespace flockfit::search {

using sdk::Box;
using Point = std::vector<double>;

/// What is searched: a box, and one or more values to minimize. Safe on many threads.
class Objective {
 public:
  virtual ~Objective() = default;

  [[nodiscard]] virtual const Box& box() const = 0;

  /// How many values a point has.
  [[nodiscard]] virtual std::size_t count() const { return 1; }

  /// Scores a batch of concatenated points, on this thread and any that are idle. A point's values depend
  /// on that point alone; NaN or infinity marks a failure. `gradients`, of the first value, is empty if not wanted.
  virtual void score(std::span<const double> points, std::span<double> values, std::span<double> gradients) const = 0;

  [[nodiscard]] virtual bool has_gradient() const { return false; }

  /// Optimizers are told a value divided by this, so that no search depends on the units of a target.
  [[nodiscard]] virtual double unit(std::size_t /*index*/) const { return 1; }

  /// Where a local search should begin. Empty: the middle of the box.
  [[nodiscard]] virtual Point guess() const { return {}; }

  /// May change a point that was drawn uniformly for a first population.
  virtual void propose_start(Random& /*random*/, std::span<double> /*point*/) const {}
};

}  // namespace flockfit::search
