#pragma once

#include "model/exact/exact_fit.hpp"

namespace flockfit::model {

/// The bordered system, through a Cholesky factor L of A. Below, C = A^-1 - A^-1 1 1'A^-1 / 1'A^-1 1, so alpha = C y.
class DualFit final : public ExactFit {
 public:
  [[nodiscard]] bool fit(const KernelMatrix& matrix, double gamma, const Vector& y) override;

  /// With A = K + diag(ridge), which gives each row a weight of its own.
  [[nodiscard]] bool fit(const KernelMatrix& matrix, const Vector& ridge, const Vector& y);

  [[nodiscard]] Vector predict(const KernelMatrix& held) const override;

  /// What a fit of the first `count` rows alone predicts for each later row, in O(n^2). It has an entry for every row.
  [[nodiscard]] Vector predict_from_first(std::size_t count) const;

  [[nodiscard]] Vector leave_one_out() const override;

  /// The same for consecutive parts of the rows, each left out whole; NaN where that fails. It ends the fit.
  [[nodiscard]] Vector leave_parts_out(const Indices& sizes, numerics::Panels<double>& scratch);

  /// The last `count` entries on the diagonal of C. The cost is cubic in `count` alone.
  [[nodiscard]] Vector last_precisions(std::size_t count) const;

  /// The same system with [total; right] on its right-hand side.
  [[nodiscard]] Solution solve(const Vector& right, double total) const;

  [[nodiscard]] double misfit() const { return misfit_; }

  /// Turns the factor into the lower triangle of C, and hands it over. That ends the fit.
  [[nodiscard]] numerics::Panels<double>& invert(numerics::Panels<double>& scratch);

 private:
  [[nodiscard]] double log_determinant() const override;
  /// A^-1 1 / sqrt(1'A^-1 1).
  [[nodiscard]] Vector border() const;

  numerics::Panels<double> factor_;
  double mean_ = 0;
  /// L^-1 1 and L^-1 (y - mean).
  Vector ones_;
  Vector targets_;
};

/// Solves [0 1'; 1 A] [bias; alpha] = [total; right], given the factor L of A and L^-1 1.
[[nodiscard]] Solution solve_bordered(const numerics::Panels<double>& factor, const Vector& half_ones, Vector right,
                                      double total);

/// matrix += left right', for a few columns.
void add_outer_products(numerics::Panels<double>& matrix, const Matrix& left, const Matrix& right);

}  // namespace flockfit::model
