#pragma once

#include <functional>
#include <optional>

#include "model/exact/exact_fit.hpp"

namespace flockfit::model {

/// Replaces a vector r by P^-1 r, where P is close to A.
using Preconditioner = std::function<void(Vector&)>;

/// Solves the bordered system of A, given as its lower triangle, about as accurately as a factorization would. Empty if
/// that takes more than `most_steps`, or if A proves not to be positive definite.
[[nodiscard]] std::optional<Solution> iterate_to_solution(const numerics::Panels<double>& system, double gamma,
                                                          const Vector& y, const Preconditioner& precondition,
                                                          std::size_t most_steps);

}  // namespace flockfit::model
