// A model of classes has an output for each, which it learns as 1 for that class and 0 for the others.
#pragma once

#include "data/matrix.hpp"

namespace flockfit::model {

/// Turns outputs f into probabilities: the softmax of linear * f + logarithmic * log(floored(f)) + the class's offset.
///
/// Where classes overlap, the outputs are nearly probabilities already, which the logarithm keeps. Where they are well
/// apart, the outputs are underconfident, which the linear part (an inverse temperature) corrects.
struct Link {
  double linear = 0;
  double logarithmic = 1;
  /// Empty for a regression.
  Vector offsets;

  /// floored(f) = (f + sqrt(f^2 + 4 bend^2)) / 2, which is a smooth max(f, 0).
  static constexpr double bend = 0.03;

  [[nodiscard]] Matrix probabilities(const Matrix& outputs) const;
};

/// Fits the link to out-of-sample outputs, as Platt scaling does. `weights` is empty, or has one for each row.
[[nodiscard]] Link fit_link(const Matrix& indicators, const Matrix& outputs, const Vector& weights = {});

/// Temperature scaling: each row's log loss of softmax(f / temperature) at the best temperature, and the derivative of
/// their mean by each output. It is cheaper than `fit_link`, so candidates are scored with it.
struct TemperedLoss {
  TemperedLoss(const Matrix& indicators, const Matrix& outputs);

  Vector by_row;
  Matrix slopes;
};

/// For each row, the class whose probability times its weight is highest. `class_weights` may be empty.
[[nodiscard]] Indices decide(const Matrix& probabilities, const Vector& class_weights);

}  // namespace flockfit::model
