#pragma once

#include <cmath>
#include <cstddef>
#include <flockfit/box.hpp>
#include <numbers>
#include <numeric>
#include <span>
#include <vector>

namespace flockfit::problems {

using sdk::Coordinates;
using std::numbers::pi;

inline double square(double x) {
  return x * x;
}

inline double sine_squared(double angle) {
  return square(std::sin(angle));
}

inline double sum_of(Coordinates z) {
  return std::accumulate(z.begin(), z.end(), 0.0);
}

inline double count_of(Coordinates z) {
  return static_cast<double>(z.size());
}

inline double dot(Coordinates a, Coordinates b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline double squared_norm(Coordinates z) {
  return dot(z, z);
}

inline double squared_distance(Coordinates a, Coordinates b) {
  double sum = 0;
  for (std::size_t j = 0; j < a.size(); ++j) sum += square(a[j] - b[j]);
  return sum;
}

/// Room for one point, so that an evaluation allocates nothing. The thread's next call reuses it.
inline std::span<double> scratch_point(std::size_t dimensions) {
  thread_local std::vector<double> room;
  room.resize(dimensions);
  return room;
}

}  // namespace flockfit::problems
