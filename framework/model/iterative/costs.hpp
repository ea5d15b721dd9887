// What each route costs, in the time of one flop of a product in double. The constants were measured once, and are the
// same everywhere, so that the route to a score never depends on the machine or on timing.
#pragma once

#include <cmath>
#include <cstddef>

namespace flockfit::model::cost {

/// Reading a double that is not in the nearest caches.
inline constexpr double entry = 9;

/// With fewer rows, nothing beats a factorization in double.
inline constexpr std::size_t fewest_iterative_rows = 300;

inline double factorization(double rows) {
  return rows * rows * rows / 3;
}

/// A step of conjugate gradients, whose preconditioner reads so many doubles.
inline double step(double rows, double preconditioner_entries = 0) {
  return entry * (rows * rows / 2 + preconditioner_entries);
}

/// `stiffness` is gamma K(x, x), by which rounding errors in K are magnified.
inline double single_precision(double rows, double stiffness) {
  const double steps = 3 + std::sqrt(stiffness) / 25;
  return factorization(rows) / 2 + steps * step(rows, rows * rows / 2);
}

/// `remainder` is gamma times the trace of what a low-rank approximation leaves of K.
inline double low_rank_solve(double rows, double rank, double remainder) {
  const double steps = 5 + 0.7 * std::sqrt(remainder);
  return factorization(rank) + steps * step(rows, 2 * rows * rank + rank * rank);
}

/// The approximation itself: its columns of K, their elimination, and their products with each other.
inline double sketch(double rows, double rank) {
  return rows * rank * (2.3 * rank + 12 * entry);
}

}  // namespace flockfit::model::cost
