#pragma once

#include <exception>
#include <flockfit/box.hpp>
#include <span>
#include <vector>

#include "base/random.hpp"

namespace flockfit::search {

using sdk::Box;
using Point = std::vector<double>;

/// How an objective is given its points.
enum class Dispatch {
  /// In blocks whose size follows the measured time per point. Only slow scores go into the journal.
  by_cost,
  /// One at a time, and each score is in the journal before its thread takes another.
  one_by_one,
  /// Each batch in one call.
  whole_batches
};

/// An objective may throw this once a stop is requested, to leave its points without scores.
class Cancelled : public std::exception {};

/// What is searched: a box, and one or more values to minimize. Safe on many threads.
class Objective {
 public:
  virtual ~Objective() = default;

  [[nodiscard]] virtual const Box& box() const = 0;

  /// How many objectives a point has. Among its values, they come before its constraints.
  [[nodiscard]] virtual std::size_t count() const { return 1; }
  [[nodiscard]] virtual std::size_t constraints() const { return 0; }
  [[nodiscard]] std::size_t width() const { return count() + constraints(); }

  /// Whether the search rounds the integer coordinates, whose bounds are then whole. An encoding rounds its own.
  [[nodiscard]] virtual bool takes_whole_numbers() const { return false; }

  [[nodiscard]] virtual Dispatch dispatch() const { return Dispatch::by_cost; }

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
