#pragma once

#include "model/exact/exact_fit.hpp"

namespace flockfit::model {

/// The same model as ridge regression on the kernel's centred feature map F: (F'F + I/gamma) w = F'y, in O(n p^2).
class PrimalFit final : public ExactFit {
 public:
  [[nodiscard]] bool fit(const KernelMatrix& matrix, double gamma, const Vector& y) override;
  [[nodiscard]] Vector predict(const KernelMatrix& held) const override;
  [[nodiscard]] Vector leave_one_out() const override;

  /// A step of iterative refinement on alpha. A saved model recovers w as F'alpha, which multiplies
  /// the rounding errors in the residuals by gamma and by the number of rows.
  void refine();

 private:
  [[nodiscard]] double log_determinant() const override;
  /// Sets `factor_` to the lower triangle of F'F.
  void multiply_features();

  double gamma_ = 1;
  Matrix centred_;
  numerics::Panels<double> transposed_;
  numerics::Panels<double> factor_;
  Vector weights_;
};

}  // namespace flockfit::model
