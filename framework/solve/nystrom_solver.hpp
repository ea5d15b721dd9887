#pragma once

#include <optional>

#include "solve/solver.hpp"

namespace flockfit::solve {

/// The Nyström approximation, or fixed-size LS-SVM: every row is learned, but only the operator's columns, the centres,
/// carry weights. With K(centres, centres) = L L' it is ridge regression on the features L^-1 K(centres, x). Only their
/// normal equations are kept, so memory does not grow with the rows.
class NystromSolver final : public Solver {
 public:
  /// The memory that a fit with this many centres takes.
  [[nodiscard]] static double bytes_for(std::size_t rank);

  [[nodiscard]] bool fit(const KernelOperator& matrix, double gamma, const Matrix& y) override;

  /// Adds rows to the fit, and solves again. `matrix` has the same centres.
  [[nodiscard]] bool extend(const KernelOperator& matrix, const Matrix& y);

  /// The solution with only the first `rank` centres. Empty if it cannot be found.
  [[nodiscard]] std::optional<Solution> truncated(std::size_t rank) const;

  /// The mean over these rows of K(x, x) less its approximation.
  [[nodiscard]] double residual_variance(const KernelOperator& matrix) const;

 private:
  void map(const KernelOperator& matrix, Panels& features) const;

  double gamma_ = 1;
  Eigen::RowVectorXd means_;
  Panels factor_;
  /// Z'Z, where a row of Z is 1, the features, and the targets less `means_`.
  Panels gram_;
};

}  // namespace flockfit::solve
