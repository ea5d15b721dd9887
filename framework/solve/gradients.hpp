// Each objective's derivative W by the matrix A is formed once, and the kernel contracts it with its own derivatives.
// So a gradient costs the same for any number of parameters. It lists gamma, then the kernel's values.
#pragma once

#include <functional>

#include "solve/dual_solver.hpp"

namespace flockfit::solve {

/// A solver after its fit, and what it fitted. Taking one gradient uses up the solver's factor.
struct Gradient {
  DualSolver& solver;
  const KernelOperator& matrix;
  double gamma;

  /// This fit's part of the gradient, where `total` sums the evidence of all blocks.
  [[nodiscard]] Vector of_evidence(const Evidence& total) const;

  /// `slopes` gives the loss's derivative by each residual, which must have that residual's sign.
  [[nodiscard]] Vector of_leave_one_out(const std::function<Matrix(const Matrix& residuals)>& slopes) const;

  /// `slopes` is the loss's derivative by each residual of the held rows.
  [[nodiscard]] Vector of_held_rows(const KernelOperator& held, const Matrix& slopes) const;

 private:
  /// `weights` is the lower triangle of W.
  [[nodiscard]] Vector contract(Panels& weights) const;
};

}  // namespace flockfit::solve
