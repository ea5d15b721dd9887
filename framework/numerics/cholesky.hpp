// Symmetric positive definite systems.
#pragma once

#include <cstdint>
#include <span>

#include "numerics/loop.hpp"
#include "numerics/panels.hpp"

namespace flockfit::numerics {

/// Overwrites the lower triangle of A with L, where A = L L'. Returns false, leaving it undefined, if A is not
/// positive definite to working precision or holds a value that is not finite, or if `stop` returned true.
[[nodiscard]] FLOCKFIT_NUMERICS_API bool factorize(Panels<double>& matrix, Loop loop = in_turn, const Stop& stop = {});

/// The last `size` rows and columns of L, as a factor of their own. A plain copy would not do, since a factor's padding
/// has ones on its diagonal.
FLOCKFIT_NUMERICS_API void copy_trailing_factor(const Panels<double>& factor, std::size_t size,
                                                Panels<double>& trailing);

/// x = L^-1 x.
template <class Real>
FLOCKFIT_NUMERICS_API void solve_lower(const Panels<Real>& factor, std::span<double> x);

/// The same for two vectors, in one pass over the factor.
FLOCKFIT_NUMERICS_API void solve_lower(const Panels<double>& factor, std::span<double> x, std::span<double> y);

/// x = L'^-1 x.
template <class Real>
FLOCKFIT_NUMERICS_API void solve_upper(const Panels<Real>& factor, std::span<double> x);

/// x = A^-1 x.
template <class Real>
void solve(const Panels<Real>& factor, std::span<double> x) {
  solve_lower(factor, x);
  solve_upper(factor, x);
}

inline constexpr std::size_t columns_in_double = 16;

struct Rounding {
  /// Whether the first `columns_in_double` columns are eliminated before A is rounded. They hold most of a smooth
  /// kernel's matrix, so the entries that are left to round are small. A must have more rows than that.
  bool begins_in_double = false;
  /// Whether the rest of the factor is rounded to 16 bits, which saves a third of the time.
  bool in_fixed_point = false;
};

/// An approximate factor of A in float, which takes at most half the time of the exact one.
class RoundedFactor {
 public:
  /// Returns false as `numerics::factorize` does, or if rounding made A indefinite.
  [[nodiscard]] FLOCKFIT_NUMERICS_API bool factorize(const Panels<double>& matrix, Rounding rounding,
                                                     Loop loop = in_turn);

  [[nodiscard]] const Panels<float>& factor() const { return factor_; }

 private:
  Panels<float> factor_;
  Panels<std::uint32_t> pairs_;
};

/// Replaces each row x of a full matrix by L^-1 x.
FLOCKFIT_NUMERICS_API void solve_rows(const Panels<double>& factor, Panels<double>& rows, Loop loop = in_turn);

/// Replaces each row x of a full matrix by L'^-1 x.
FLOCKFIT_NUMERICS_API void solve_rows_transposed(const Panels<double>& factor, Panels<double>& rows);

/// Makes `inverse` the upper triangle U = L'^-1, so that A^-1 = U U'.
FLOCKFIT_NUMERICS_API void invert_factor(const Panels<double>& factor, Panels<double>& inverse, Loop loop = in_turn);

/// The last `diagonal.size()` entries on the diagonal of A^-1. The cost is cubic in their number alone.
FLOCKFIT_NUMERICS_API void invert_diagonal(const Panels<double>& factor, std::span<double> diagonal,
                                           Loop loop = in_turn);

/// Turns the factor of A into that of A with the identity's row and column at `row`, in O(n^2). The rows before it
/// must be the identity's already.
FLOCKFIT_NUMERICS_API void drop_leading_row(Panels<double>& factor, std::size_t row);

}  // namespace flockfit::numerics
