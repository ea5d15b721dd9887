#pragma once

#include "model/kernel_matrix.hpp"

namespace flockfit::model {

/// The solution of [0 1'; 1 A] [bias; alpha] = [0; y], where A = K + I/gamma.
struct Solution {
  Vector alpha;
  double bias = 0;
};

/// An LS-SVM that is solved by factorization. An object keeps its memory from one fit to the next.
class ExactFit {
 public:
  virtual ~ExactFit() = default;

  /// False if the system cannot be solved. Nothing else may be called then.
  [[nodiscard]] virtual bool fit(const KernelMatrix& matrix, double gamma, const Vector& y) = 0;

  /// For the rows of `held`, whose columns are the training rows.
  [[nodiscard]] virtual Vector predict(const KernelMatrix& held) const = 0;

  /// Each target less its prediction from all the other rows.
  [[nodiscard]] virtual Vector leave_one_out() const = 0;

  /// ((n - 1) log y'alpha + log det A + log 1'A^-1 1) / n: the lower, the more probable the targets.
  [[nodiscard]] double evidence() const;

  [[nodiscard]] const Solution& solution() const { return solution_; }

 protected:
  /// log det A + log 1'A^-1 1.
  [[nodiscard]] virtual double log_determinant() const = 0;

  Solution solution_;
  /// y'alpha.
  double misfit_ = 0;
};

/// log det (L L').
[[nodiscard]] double log_determinant_of(const numerics::Panels<double>& factor);

}  // namespace flockfit::model
