#pragma once

#include "solve/solver.hpp"

namespace flockfit::solve {

/// Ridge regression on the kernel's centred feature map F, which gives the same model in O(n p^2) for p features:
/// (F'F + I/gamma) w = F'y.
class PrimalSolver final : public DirectSolver {
 public:
  [[nodiscard]] bool fit(const KernelOperator& matrix, double gamma, const Matrix& y) override;
  [[nodiscard]] Matrix predict(const KernelOperator& held) const override;
  [[nodiscard]] Matrix leave_out(const Indices& group_sizes) override;

  /// One step of iterative refinement. A saved model recovers w as F'alpha, which multiplies the rounding errors in
  /// the residuals by gamma and by the number of rows.
  void refine() override;

 private:
  [[nodiscard]] double log_determinant() const override;
  /// Sets `factor_` to the lower triangle of F'F.
  void form_gram_matrix();

  double gamma_ = 1;
  Matrix centred_;
  Panels packed_;
  Panels factor_;
  Matrix weights_;
};

}  // namespace flockfit::solve
