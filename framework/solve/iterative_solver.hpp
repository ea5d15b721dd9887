#pragma once

#include <functional>

#include "solve/preconditioner.hpp"
#include "solve/solver.hpp"

namespace flockfit::solve {

/// Conjugate gradients in double on the stored matrix A, about as accurate as a factorization. A narrow kernel needs no
/// preconditioner, a wide one gets Nyström's, and one between them a Cholesky factor in float. A fit fails if none of
/// those is worth trying or none converges in time, though a direct solver may then succeed.
class IterativeSolver final : public Solver {
 public:
  /// A is stored in `system`, which must outlive the solver.
  explicit IterativeSolver(Panels& system) : system_(system) {}

  /// Later fits are of this fold of the rows of `shared`. With null, each fit builds a preconditioner.
  void share(const NystromPreconditioner* shared, std::size_t fold);

  [[nodiscard]] bool fit(const KernelOperator& matrix, double gamma, const Matrix& y) override;

 private:
  /// Replaces a vector r by P^-1 r, where P is close to A.
  using Preconditioner = std::function<void(Vector&)>;

  /// False if a target takes more than `most_steps`, or if A proves not to be positive definite. `is_factor` says that
  /// P differs from A only by rounding.
  [[nodiscard]] bool iterate(double gamma, const Matrix& y, const Preconditioner& precondition, bool is_factor,
                             std::size_t most_steps);

  Panels& system_;
  const NystromPreconditioner* shared_ = nullptr;
  std::size_t fold_ = 0;
  NystromPreconditioner own_;
  Panels capacitance_;
  numerics::RoundedFactor rounded_;
};

}  // namespace flockfit::solve
