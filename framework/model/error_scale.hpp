// How large a row's error is likely to be, beside that of a typical row. Intervals are stretched by it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "data/input_map.hpp"

namespace flockfit::model {

/// A broken line through some points, which is level beyond them.
struct Curve {
  /// What it is a function of: a mapped column, or after those the prediction and then the distance.
  std::size_t input = 0;
  /// Rising.
  std::vector<double> knots;
  std::vector<double> values;

  [[nodiscard]] double at(double x) const;
};

/// The logarithm of the scale is a sum of curves, of the prediction, of the distance from the training rows and of a
/// few columns. Beyond the distances of the training rows themselves, the scale grows in proportion to the distance.
struct ErrorScale {
  /// To coordinates in which a step matters about equally along every column.
  data::InputMap inputs;
  /// A sample of the training rows, mapped. A row's distance is that to the nearest one that is not the row itself.
  Matrix anchors;
  std::vector<Curve> curves;
  double usual_distance = 0;
  /// The most that the distance adds to the squared scale, which is then as uncertain as the target itself.
  double most_added = 0;

  /// `x` has the model's columns.
  [[nodiscard]] Vector of(const Matrix& x, const Vector& predicted) const;
};

struct FittedScale {
  ErrorScale scale;
  /// For each row that it was fitted to, the scale from a fit without that row's cluster. Their mean is 1.
  Vector held_out;
};

/// From the out-of-sample predictions of these rows, by gamma regression of the absolute errors. Cross-validation
/// chooses how flexible the curves are, and may choose none. It keeps together the rows that have the same number in
/// `clusters`. Empty if there are no errors to learn from.
[[nodiscard]] std::optional<FittedScale> fit_error_scale(data::InputMap inputs, const Matrix& training_x,
                                                         const Matrix& x, const Vector& predicted,
                                                         const Vector& residuals, const Indices& clusters,
                                                         std::uint64_t seed);

}  // namespace flockfit::model
