#pragma once

#include <vector>

#include "data/matrix.hpp"
#include "data/no_value.hpp"

namespace flockfit::data {

/// Rows that are ready for a model, but not scaled. If they are in time order, the oldest comes first.
struct Samples {
  /// NaN where a value is missing.
  Matrix x;
  /// What the model learns. A number has one column, and is that plus `offset`. Classes have a column each, which is 1
  /// for the rows of that class and 0 for the others.
  Matrix y = Matrix(0, 1);
  /// The last known level when a series is modelled by its changes; otherwise zeros.
  Vector offset;
  /// The data row of the file that each target came from, counted from 1.
  Indices rows;
  /// Rows with the same number stay on one side of every split. Empty if no rows have to.
  Indices groups;
  /// Empty unless this is a series: the time of each target and of its forecast's origin, and the steps between them.
  std::vector<double> times;
  std::vector<double> origins;
  Indices steps;
  /// Each row's weight in a fit, with a mean near 1. Empty if all weigh the same.
  Vector weights;

  [[nodiscard]] std::size_t size() const { return y.rows(); }
  [[nodiscard]] bool has_classes() const { return y.cols() > 1; }
  [[nodiscard]] Matrix actual() const { return y.colwise() + offset; }
  /// The number of distinct target values. A series with a horizon has several samples for each.
  [[nodiscard]] std::size_t target_count() const;
  [[nodiscard]] Samples subset(const Indices& chosen) const;
};

/// The class of each row of such a y. One that the model does not know has no 1, and gets the number of classes.
[[nodiscard]] Indices classes_of(const Matrix& indicators);

/// Such a y, from each row's class. NaN stands for one that the model does not know.
[[nodiscard]] Matrix indicators_of(const std::vector<double>& classes, std::size_t count);

/// One number for each row, equal where the targets are: the target itself, or its class.
[[nodiscard]] Vector target_codes(const Matrix& y);

/// The weights at these positions. An empty list stays empty.
[[nodiscard]] inline Vector picked(const Vector& weights, const Indices& chosen) {
  return weights.size() == 0 ? Vector() : Vector(weights(chosen));
}

/// The integers in [first, end).
[[nodiscard]] Indices positions(std::size_t first, std::size_t end);

/// The items at these positions. An empty list stays empty.
template <class Item>
[[nodiscard]] std::vector<Item> picked(const std::vector<Item>& items, const Indices& chosen) {
  std::vector<Item> part(items.empty() ? 0 : chosen.size());
  for (std::size_t place = 0; place < part.size(); ++place) part[place] = items[chosen[place]];
  return part;
}

}  // namespace flockfit::data
