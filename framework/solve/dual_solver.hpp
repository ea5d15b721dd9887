#pragma once

#include "solve/solver.hpp"

namespace flockfit::solve {

/// Solves through the Cholesky factor L of A, in O(n^3). Below, C = A^-1 - A^-1 1 1'A^-1 / 1'A^-1 1 is the lower right
/// block of the bordered matrix's inverse, so alpha = C y.
class DualSolver final : public DirectSolver {
 public:
  [[nodiscard]] bool fit(const KernelOperator& matrix, double gamma, const Matrix& y) override;

  /// With A = K + diag(ridge), which gives each row a weight of its own.
  [[nodiscard]] bool fit(const KernelOperator& matrix, const Vector& ridge, const Matrix& y);

  /// Takes time cubic in the number of rows that are left out, however many come before them.
  [[nodiscard]] Matrix leave_out(const Indices& group_sizes) override;

  /// What a fit of the first `count` rows alone predicts for each later row, in O(n^2). The result has every row.
  [[nodiscard]] Matrix predict_from_first(std::size_t count) const;

  /// The last `count` entries on the diagonal of C: the precisions of those rows' leave-one-out predictions.
  [[nodiscard]] Vector last_precisions(std::size_t count) const;

  /// The same system with [totals; right] on its right-hand side.
  [[nodiscard]] Solution solve(const Matrix& right, const Eigen::RowVectorXd& totals) const;

  /// Overwrites the factor with the lower triangle of C. Afterwards only `solution` may be called.
  [[nodiscard]] Panels& invert();

  /// Memory that `invert` and `leave_out` work in, and that others may use between those calls.
  [[nodiscard]] Panels& scratch() { return scratch_; }

 private:
  [[nodiscard]] double log_determinant() const override;
  /// The vector b in C = A^-1 - b b'.
  [[nodiscard]] Vector border() const;

  Panels factor_;
  Panels scratch_;
  Eigen::RowVectorXd means_;
  /// L^-1 1 and L^-1 (y - means).
  Vector ones_;
  Matrix targets_;
};

/// Solves [0 1'; 1 A] [bias; alpha] = [totals; right], given the Cholesky factor L of A and `ones` = L^-1 1.
[[nodiscard]] Solution solve_bordered(const Panels& factor, const Vector& ones, const Matrix& right,
                                      const Eigen::RowVectorXd& totals);

}  // namespace flockfit::solve
