// Estimates of each route's running time, in units of one flop of a matrix product in double. The constants are the
// same on every machine, so that the route to a score never depends on timing. A poor estimate costs only speed.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace flockfit::solve::cost {

/// Reading a double that is not in the nearest caches.
inline constexpr double entry = 9;

/// With fewer rows, nothing beats a factorization in double.
inline constexpr std::size_t fewest_iterative_rows = 300;

inline double factorization(double rows) {
  return rows * rows * rows / 3;
}

/// A step of conjugate gradients, whose preconditioner reads this many doubles.
inline double step(double rows, double preconditioner_entries = 0) {
  return entry * (rows * rows / 2 + preconditioner_entries);
}

/// Conjugate gradients with a factor in float. `rounded` is gamma times the size of the rounded entries.
inline double single_precision(double rows, double rounded) {
  const double steps = 2 + std::sqrt(rounded) / 25;
  return factorization(rows) / 2 + steps * step(rows, rows * rows / 2);
}

/// What taking that factor's products in fixed point saves, less the further steps that it needs. `rounded` is gamma
/// times the size of the entries that the first block of columns leaves.
inline double fixed_point_gain(double rows, double rounded) {
  constexpr double largest = 200;
  const double steps = 1 + std::sqrt(rounded) / 4;
  const double gain = factorization(rows) * (0.22 - 40 / rows) - steps * step(rows, rows * rows / 2);
  return rounded < largest ? std::max(gain, 0.0) : 0;
}

/// Conjugate gradients with the Nyström preconditioner F F'. `remainder` is gamma times the trace of K - F F'.
inline double low_rank_solve(double rows, double rank, double remainder) {
  const double steps = 5 + 0.9 * std::sqrt(remainder);
  return factorization(rank) + steps * step(rows, rows * rank + rank * rank);
}

/// Building that preconditioner: its columns of K, their elimination, and F'F.
inline double pivoted_cholesky(double rows, double rank) {
  return rows * rank * (2.3 * rank + 12 * entry);
}

}  // namespace flockfit::solve::cost
