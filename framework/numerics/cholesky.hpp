// Symmetric positive definite systems, for Real = float or double.
#pragma once

#include <span>

#include "numerics/loop.hpp"
#include "numerics/panels.hpp"

namespace flockfit::numerics {

/// Overwrites the lower triangle of A with L, where A = L L'. Returns false, leaving it undefined, if A is not
/// positive definite to working precision or holds a value that is not finite.
template <class Real>
[[nodiscard]] FLOCKFIT_NUMERICS_API bool factorize(Panels<Real>& matrix, Loop loop = in_turn);

/// x = L^-1 x.
template <class Real>
FLOCKFIT_NUMERICS_API void solve_lower(const Panels<Real>& factor, std::span<double> x);

/// x = L'^-1 x.
template <class Real>
FLOCKFIT_NUMERICS_API void solve_upper(const Panels<Real>& factor, std::span<double> x);

/// x = A^-1 x.
template <class Real>
void solve(const Panels<Real>& factor, std::span<double> x) {
  solve_lower(factor, x);
  solve_upper(factor, x);
}

/// Replaces each row x of a full matrix by L^-1 x.
template <class Real>
FLOCKFIT_NUMERICS_API void solve_rows(const Panels<Real>& factor, Panels<Real>& rows, Loop loop = in_turn);

/// Makes `inverse` the upper triangle U = L'^-1, so that A^-1 = U U'.
template <class Real>
FLOCKFIT_NUMERICS_API void invert_factor(const Panels<Real>& factor, Panels<Real>& inverse, Loop loop = in_turn);

}  // namespace flockfit::numerics
