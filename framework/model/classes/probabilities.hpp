// A model of classes has an output for each, which it learns as 1 for that class and 0 for the others.
#pragma once

#include "data/matrix.hpp"

namespace flockfit::model {

/// Turns outputs f into probabilities: the softmax of linear * f + logarithmic * log(floored(f)) + the class's offset.
///
/// Where classes overlap, the outputs are nearly probabilities already, which the logarithm keeps. Where they are well
/// apart, the outputs are too timid, which the linear part (an inverse temperature) mends.
struct Link {
  double linear = 0;
  double logarithmic = 1;
  /// Empty for a regression.
  Vector offsets;

  /// How wide the bend is with which `floored` stays above 0.
  static constexpr double bend = 0.03;

  [[nodiscard]] Matrix probabilities(const Matrix& outputs) const;
};

/// The link of the highest likelihood for these out-of-sample outputs. `weights` is empty, or has one for each row.
[[nodiscard]] Link fit_link(const Matrix& indicators, const Matrix& outputs, const Vector& weights = {});

/// The mean log loss of softmax(f / temperature) at the best temperature, for each row, and its derivative by each
/// output. It is quick enough to score candidates with.
struct TemperedLoss {
  TemperedLoss(const Matrix& indicators, const Matrix& outputs);

  Vector by_row;
  Matrix slopes;
};

/// For each row, the class whose probability times its weight is highest. `class_weights` may be empty.
[[nodiscard]] Indices decide(const Matrix& probabilities, const Vector& class_weights);

}  // namespace flockfit::model
