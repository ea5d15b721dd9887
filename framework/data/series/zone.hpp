#pragma once

#include <span>
#include <vector>

#include "data/matrix.hpp"

namespace flockfit::data {

/// The offsets from UTC that a series' times state. Each holds until the next, and the first holds before it too.
struct Zone {
  struct Change {
    /// In UTC.
    double time = 0;
    /// Seconds by which the local clock is ahead.
    double offset = 0;
  };
  /// Ascending. Empty if the times state no offset, and then both clocks are the same.
  std::vector<Change> changes;

  [[nodiscard]] bool empty() const { return changes.empty(); }
  [[nodiscard]] double offset_at(double time) const;
  [[nodiscard]] double to_local(double time) const { return time + offset_at(time); }
  /// An hour that occurs twice is taken for the later one.
  [[nodiscard]] double to_utc(double local) const;

  /// With the offsets of these rows in place of its own, from their first time to their last. `rows` are in the order
  /// of `times`, and those whose offset is NaN say nothing.
  [[nodiscard]] Zone amended(std::span<const double> times, std::span<const double> offsets, const Indices& rows) const;
};

}  // namespace flockfit::data
