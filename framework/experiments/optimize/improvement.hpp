// Expected improvement (Jones, Schonlau and Welch 1998), with an LS-SVM read as a Gaussian process.
#pragma once

#include "model/model.hpp"

namespace flockfit::experiments {

/// The Gaussian-process posterior of the model's term with the largest weight. Its variance is scaled so that the mean
/// leave-one-out variance equals the model's mean squared held-out error.
class Posterior {
 public:
  /// `model` must outlive it. Throws InputError for classes, and for a model without held-out errors.
  explicit Posterior(const model::Model& model);

  /// The standard deviation without the noise, in the target's units. `x` is one row with the model's columns.
  [[nodiscard]] double deviation(const Matrix& x) const;

  /// Takes the prediction at this row for a known value, so that the next proposal goes elsewhere (kriging believer).
  void believe(const Matrix& x);

 private:
  /// The Cholesky factor's next row, if this point were added with no noise.
  [[nodiscard]] Vector next_row(const Matrix& point) const;

  const model::Term* term_;
  /// The scaled rows that it is conditioned on.
  Matrix points_;
  /// The Cholesky factor of their K + I/gamma.
  Matrix factor_;
  double scale_ = 1;
};

/// The logarithm of E max(0, gain), for a normal gain. It still has a slope where the expectation itself underflows.
[[nodiscard]] double log_expected_improvement(double mean_gain, double deviation);

}  // namespace flockfit::experiments
