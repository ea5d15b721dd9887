// Each objective's derivative W by the matrix A is formed once, and the kernel contracts it with its own derivatives.
// So a gradient costs the same for any number of parameters. It lists gamma, then the kernel's values.
#pragma once

#include "model/exact/dual_fit.hpp"

namespace flockfit::model {

/// A finished fit, what it was made from, and memory to work in. Taking a gradient ends the fit.
struct Differentiation {
  DualFit& fit;
  const KernelMatrix& matrix;
  double gamma;
  numerics::Panels<double>& scratch;

  [[nodiscard]] Vector of_evidence() const;

  /// `slopes` gives the loss's derivative by each residual, and must have that residual's sign.
  [[nodiscard]] Vector of_leave_one_out(const std::function<Vector(const Vector& residuals)>& slopes) const;

  /// `slopes` is the loss's derivative by each held row's residual.
  [[nodiscard]] Vector of_held_rows(const KernelMatrix& held, const Vector& slopes) const;

 private:
  /// `weights` is the lower triangle of W.
  [[nodiscard]] Vector contract(numerics::Panels<double>& weights) const;
};

}  // namespace flockfit::model
