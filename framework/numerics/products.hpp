// Products of matrices and vectors. Sums are taken in double, whatever a matrix is stored in.
#pragma once

#include <span>

#include "numerics/loop.hpp"
#include "numerics/panels.hpp"

namespace flockfit::numerics {

/// C += A B'. A lower C receives that triangle alone, so `add_product(C, A, A)` is a symmetric rank-k update. A and B
/// are full or upper.
FLOCKFIT_NUMERICS_API void add_product(Panels<double>& c, const Panels<double>& a, const Panels<double>& b,
                                       Loop loop = in_turn);

/// Sets each stored entry of a full or lower C to the squared distance between a row of A and one of B.
FLOCKFIT_NUMERICS_API void square_distances(Panels<double>& c, const Panels<double>& a, const Panels<double>& b,
                                            Loop loop = in_turn);

/// y = A x.
template <class Real>
FLOCKFIT_NUMERICS_API void multiply(const Panels<Real>& a, std::span<const double> x, std::span<double> y);

/// y = A' x.
FLOCKFIT_NUMERICS_API void multiply_transposed(const Panels<float>& a, std::span<const double> x, std::span<double> y);

/// y = A x for a symmetric A, given as its lower triangle with zeros above the diagonal.
FLOCKFIT_NUMERICS_API void multiply_symmetric(const Panels<double>& a, std::span<const double> x, std::span<double> y);

/// sums += P x for all 48 rows of a panel P, which needs no padding after its last column.
FLOCKFIT_NUMERICS_API void add_panel_product(const double* panel, std::span<const double> x, double* sums);

/// The sum of the squares in each row.
FLOCKFIT_NUMERICS_API void square_rows(const Panels<double>& a, std::span<double> sums);

[[nodiscard]] FLOCKFIT_NUMERICS_API double dot(std::span<const double> x, std::span<const double> y);

/// y += scale x.
FLOCKFIT_NUMERICS_API void add_scaled(std::span<double> y, double scale, std::span<const double> x);

}  // namespace flockfit::numerics
