// Those of F1 to F13 that no other plugin uses. They take any number of dimensions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "../basic_functions.hpp"

namespace flockfit::problems::classic {

inline double schwefel_2_22(Coordinates x) {
  double sum = 0;
  double product = 1;
  for (const double coordinate : x) {
    sum += std::abs(coordinate);
    product *= std::abs(coordinate);
  }
  return sum + product;
}

inline double schwefel_2_21(Coordinates x) {
  double largest = 0;
  for (const double coordinate : x) largest = std::max(largest, std::abs(coordinate));
  return largest;
}

/// Yao, Liu and Lin round x + 0.5 down. The file that later papers share does not.
inline double step(Coordinates x) {
  double sum = 0;
  for (const double coordinate : x) sum += square(coordinate + 0.5);
  return sum;
}

inline double quartic(Coordinates x) {
  double sum = 0;
  for (std::size_t j = 0; j < x.size(); ++j) sum += static_cast<double>(j + 1) * square(square(x[j]));
  return sum;
}

inline double schwefel_2_26(Coordinates x) {
  double sum = 0;
  for (const double coordinate : x) sum += schwefel_wave(coordinate);
  return sum;
}

inline double penalty_beyond(double limit, Coordinates x) {
  double sum = 0;
  for (const double coordinate : x) sum += 100 * square(square(std::max(std::abs(coordinate) - limit, 0.0)));
  return sum;
}

inline double penalized_1(Coordinates x) {
  const auto y = [&](std::size_t j) { return 1 + (x[j] + 1) / 4; };
  double sum = 10 * sine_squared(pi * y(0)) + square(y(x.size() - 1) - 1);
  for (std::size_t j = 1; j < x.size(); ++j) sum += square(y(j - 1) - 1) * (1 + 10 * sine_squared(pi * y(j)));
  return pi / count_of(x) * sum + penalty_beyond(10, x);
}

inline double penalized_2(Coordinates x) {
  double sum = sine_squared(3 * pi * x[0]) + square(x.back() - 1) * (1 + sine_squared(2 * pi * x.back()));
  for (std::size_t j = 1; j < x.size(); ++j) sum += square(x[j - 1] - 1) * (1 + sine_squared(3 * pi * x[j]));
  return 0.1 * sum + penalty_beyond(5, x);
}

}  // namespace flockfit::problems::classic
