#pragma once

#include "model/iterative/conjugate_gradients.hpp"
#include "model/iterative/sketch.hpp"

namespace flockfit::model {

/// Solves a fold's system by conjugate gradients in double, with the preconditioner that its sketch suggests: none
/// for a narrow kernel, the sketch for a wide one, and a factor in float between them.
class IterativeSolver {
 public:
  /// The fold trains on the sketch's parts but `held`. A is stored in `system`. Empty if no preconditioner is worth
  /// trying, or none worked; a factorization in double then has the last word.
  [[nodiscard]] std::optional<Solution> solve(const KernelMatrix& matrix, double gamma, const Vector& y,
                                              const Sketch& sketch, std::optional<std::size_t> held,
                                              numerics::Panels<double>& system);

 private:
  numerics::Panels<double> core_;
  numerics::Panels<float> rounded_;
};

}  // namespace flockfit::model
