#pragma once

#include <vector>

#include "data/matrix.hpp"
#include "data/no_value.hpp"

namespace flockfit::data {

/// Rows that are ready for a model, but not scaled. If they are in time order, the oldest comes first.
struct Samples {
  /// NaN where a value is missing.
  Matrix x;
  /// What the model learns, with a column for each target. A target is its column plus `offset`.
  Matrix y = Matrix(0, 1);
  /// The last known level when a series is modelled by its changes; otherwise zeros.
  Vector offset;
  /// Where each target stands among its file's data rows, from 1.
  Indices rows;
  /// Rows with the same number stay on one side of every split. Empty if no rows have to.
  Indices groups;
  /// Empty unless this is a series: the time of each target and of its forecast's origin, and the steps between them.
  std::vector<double> times;
  std::vector<double> origins;
  Indices steps;

  [[nodiscard]] std::size_t size() const { return y.rows(); }
  [[nodiscard]] Matrix actual() const { return y.colwise() + offset; }
  /// Fewer than `size` for a series with a horizon, which forecasts each value several times.
  [[nodiscard]] std::size_t target_count() const;
  [[nodiscard]] Samples subset(const Indices& chosen) const;
};

/// From `first` up to, but without, `end`.
[[nodiscard]] Indices positions(std::size_t first, std::size_t end);

/// The items at these positions. A list that is not in use, and so is empty, stays empty.
template <class Item>
[[nodiscard]] std::vector<Item> picked(const std::vector<Item>& items, const Indices& chosen) {
  std::vector<Item> part(items.empty() ? 0 : chosen.size());
  for (std::size_t place = 0; place < part.size(); ++place) part[place] = items[chosen[place]];
  return part;
}

}  // namespace flockfit::data
