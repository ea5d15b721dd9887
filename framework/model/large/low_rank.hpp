#pragma once

#include <functional>

#include "model/exact/exact_fit.hpp"

namespace flockfit::model {

/// The fixed-size LS-SVM: any number of rows is learned, but only some centres carry weights. With K(centres, centres)
/// = L L', it is ridge regression on the features L^-1 K(centres, x), so only their normal equations are kept.
class LowRankFit {
 public:
  /// `kernel` must outlive it.
  LowRankFit(const BoundKernel& kernel, Matrix centres, double gamma);

  /// Of an object with this many centres, while it learns.
  [[nodiscard]] static double bytes_for(std::size_t rank);

  [[nodiscard]] const Matrix& centres() const { return centres_; }

  /// Learns these rows of `x` and `y` too. Returns false if it stopped short because `give_up` said so.
  bool learn(const Matrix& x, const Vector& y, const Indices& rows, const std::function<bool()>& give_up);

  /// With the first `rank` centres alone. It has no weights if the system cannot be solved.
  [[nodiscard]] Solution solve(std::size_t rank) const;

  [[nodiscard]] Vector predict(const Solution& solution, const Matrix& x) const;

  /// The mean over these rows of the part of K(x, x) that the centres cannot express.
  [[nodiscard]] double unexplained(const Matrix& x) const;

 private:
  void map(const Matrix& x, numerics::Panels<double>& features) const;

  const BoundKernel* kernel_;
  Matrix centres_;
  double gamma_;
  numerics::Panels<double> factor_;
  bool factored_ = false;
  /// Z'Z, where a row of Z is 1, the features, and the target.
  numerics::Panels<double> products_;
};

}  // namespace flockfit::model
