#pragma once

#include "numerics/cholesky.hpp"

namespace flockfit::solve {

/// What the first columns of a pivoted Cholesky factor tell about A = K + I/gamma, and so which preconditioner suits
/// it.
struct Conditioning {
  /// gamma times the mean of K(x, x): how large K's entries are beside the ridge.
  double stiffness = 0;
  /// The share of K's trace that the first block of columns leaves. Its root estimates what the few columns leave that
  /// are eliminated in double.
  double first_share = 1;
  /// The share that all of the blocks leave.
  double residual_share = 1;
  /// Whether K is so close to diagonal that iteration needs no preconditioner.
  bool is_nearly_diagonal = false;

  /// Whether A may be so ill-conditioned that iteration is less accurate than factorization.
  [[nodiscard]] bool is_too_stiff() const;
  /// What a fold of this size would cost with a Cholesky factor in float as its preconditioner; infinite if that would
  /// fail.
  [[nodiscard]] double single_precision_cost(double rows) const;
  /// The quickest way to that factor.
  [[nodiscard]] numerics::Rounding rounding(double rows) const;
};

}  // namespace flockfit::solve
