// Expected improvement (Jones, Schonlau and Welch 1998), with an LS-SVM read as a Gaussian process.
#pragma once

#include "model/model.hpp"

namespace flockfit::experiments {

/// How unsure a model is of the true value at a point, noise aside: the posterior of its heaviest term, scaled so that
/// it explains the model's held-out errors.
class Uncertainty {
 public:
  /// `model` must outlive it. Throws InputError for classes, and for a model without held-out errors.
  explicit Uncertainty(const model::Model& model);

  /// In the target's units. `x` is one row with the model's columns.
  [[nodiscard]] double deviation(const Matrix& x) const;

  /// Takes the prediction at this row for a known value, so that the next proposal goes elsewhere (kriging believer).
  void believe(const Matrix& x);

 private:
  /// The factor's next row, if this point were added with no noise.
  [[nodiscard]] Vector next_row(const Matrix& point) const;

  const model::Term* term_;
  /// Scaled.
  Matrix points_;
  /// The Cholesky factor of their K + I/gamma.
  Matrix factor_;
  double scale_ = 1;
};

/// The logarithm of E max(0, gain), for a normal gain. It still has a slope where the expectation itself underflows.
[[nodiscard]] double log_expected_improvement(double mean_gain, double deviation);

}  // namespace flockfit::experiments
