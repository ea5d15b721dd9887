// The LS-SVM's bordered system is [0 1'; 1 A] [bias; alpha] = [0; y], where A = K + I/gamma. Each column of y is a
// target, and all of them share one factorization.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "solve/kernel_operator.hpp"

namespace flockfit::solve {

/// A column for each target.
struct Solution {
  Matrix alpha;
  Eigen::RowVectorXd bias;

  /// For the rows of `matrix`, whose columns are the rows that alpha weighs.
  [[nodiscard]] Matrix predict(const KernelOperator& matrix) const { return matrix.times(alpha).rowwise() + bias; }
};

/// The parts of a Gaussian process's marginal likelihood. Those of independent blocks of rows add up, with one signal
/// variance for all blocks and all columns of y.
struct Evidence {
  double rows = 0;
  /// The rows, less one for each block's bias.
  double freedom = 0;
  /// y'alpha.
  double misfit = 0;
  /// log det A + log 1'A^-1 1.
  double log_determinant = 0;

  void operator+=(const Evidence& block) {
    rows += block.rows;
    freedom += block.freedom;
    misfit += block.misfit;
    log_determinant += block.log_determinant;
  }

  /// A constant target has no misfit at all.
  [[nodiscard]] double floored_misfit() const { return std::max(misfit, std::numeric_limits<double>::min()); }

  /// -2 times the log likelihood of one entry of y, up to a constant, so lower is better.
  [[nodiscard]] double loss() const { return (freedom * std::log(floored_misfit()) + log_determinant) / rows; }
};

/// A solver keeps its memory from one fit to the next.
class Solver {
 public:
  virtual ~Solver() = default;

  /// `y` has a row for each row of `matrix`, and alpha gets one for each column. Returns false if the system cannot be
  /// solved or the fit was stopped, and there is then no solution to use.
  [[nodiscard]] virtual bool fit(const KernelOperator& matrix, double gamma, const Matrix& y) = 0;

  /// For the rows of `held`, which has the columns of the fit.
  [[nodiscard]] virtual Matrix predict(const KernelOperator& held) const { return solution_.predict(held); }

  [[nodiscard]] const Solution& solution() const { return solution_; }

  /// The solvers that can run for long, the dual and Nyström's, give up soon after `stop` returns true.
  void stop_when(numerics::Stop stop) { stop_ = std::move(stop); }

 protected:
  Solution solution_;
  numerics::Stop stop_;
};

/// Solves exactly by a Cholesky factorization, which also gives cross-validation and the evidence in closed form.
class DirectSolver : public Solver {
 public:
  /// The last rows form consecutive groups of these sizes. Returns their residuals under fits that each leave out one
  /// group, or NaN where such a fit has no solution. Afterwards only `solution` may be called.
  [[nodiscard]] virtual Matrix leave_out(const Indices& group_sizes) = 0;

  /// Makes alpha accurate enough to predict from without the solver.
  virtual void refine() {}

  [[nodiscard]] Evidence evidence() const {
    const auto rows = static_cast<double>(solution_.alpha.rows());
    return {rows, rows - 1, misfits_.sum(), log_determinant()};
  }

 protected:
  /// log det A + log 1'A^-1 1.
  [[nodiscard]] virtual double log_determinant() const = 0;

  /// y'alpha for each target.
  Eigen::RowVectorXd misfits_;
};

}  // namespace flockfit::solve
