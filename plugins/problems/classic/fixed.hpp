// F14 to F23, each of which has its own number of dimensions.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>

#include "../arithmetic.hpp"

namespace flockfit::problems::classic {

inline double foxholes(Coordinates x) {
  constexpr std::array<double, 5> grid{-32, -16, 0, 16, 32};
  const auto sixth_power = [](double d) { return square(d * d * d); };
  double sum = 1.0 / 500;
  double hole = 0;
  for (const double row : grid) {
    for (const double column : grid) sum += 1 / (++hole + sixth_power(x[0] - column) + sixth_power(x[1] - row));
  }
  return 1 / sum;
}

inline double kowalik(Coordinates x) {
  constexpr std::pair<double, double> measurements[] = {{0.25, 0.1957}, {0.5, 0.1947}, {1, 0.1735}, {2, 0.16},
                                                        {4, 0.0844},    {6, 0.0627},   {8, 0.0456}, {10, 0.0342},
                                                        {12, 0.0323},   {14, 0.0235},  {16, 0.0246}};
  double sum = 0;
  for (const auto& [inverse_b, a] : measurements) {
    const double b = 1 / inverse_b;
    sum += square(a - x[0] * b * (b + x[1]) / (b * (b + x[2]) + x[3]));
  }
  return sum;
}

inline double six_hump_camel(Coordinates x) {
  const double a = square(x[0]);
  const double b = square(x[1]);
  return a * (4 - 2.1 * a + a * a / 3) + x[0] * x[1] + 4 * b * (b - 1);
}

inline double branin(Coordinates x) {
  const double valley = x[1] - 5.1 * square(x[0] / (2 * pi)) + 5 * x[0] / pi - 6;
  return square(valley) + 10 * (1 - 1 / (8 * pi)) * std::cos(x[0]) + 10;
}

inline double goldstein_price(Coordinates x) {
  const double s = x[0] + x[1];
  const double t = 2 * x[0] - 3 * x[1];
  return (1 + square(s + 1) * (19 - 14 * s + 3 * s * s)) * (30 + t * t * (18 - 16 * t + 3 * t * t));
}

/// One of the four wells of a Hartmann function.
struct Well {
  double depth;
  std::array<double, 6> steepness;
  std::array<double, 6> centre;
};

inline double hartmann(std::span<const Well> wells, Coordinates x) {
  double sum = 0;
  for (const Well& well : wells) {
    double exponent = 0;
    for (std::size_t j = 0; j < x.size(); ++j) exponent -= well.steepness[j] * square(x[j] - well.centre[j]);
    sum -= well.depth * std::exp(exponent);
  }
  return sum;
}

inline double hartmann_3(Coordinates x) {
  static constexpr Well wells[] = {{1, {3, 10, 30}, {0.3689, 0.117, 0.2673}},
                                   {1.2, {0.1, 10, 35}, {0.4699, 0.4387, 0.747}},
                                   {3, {3, 10, 30}, {0.1091, 0.8732, 0.5547}},
                                   {3.2, {0.1, 10, 35}, {0.03815, 0.5743, 0.8828}}};
  return hartmann(wells, x);
}

/// This suite has 0.1415 in the third centre, where Hartmann's function elsewhere has 0.1451.
inline double hartmann_6(Coordinates x) {
  static constexpr Well wells[] = {{1, {10, 3, 17, 3.5, 1.7, 8}, {0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886}},
                                   {1.2, {0.05, 10, 17, 0.1, 8, 14}, {0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991}},
                                   {3, {3, 3.5, 1.7, 10, 17, 8}, {0.2348, 0.1415, 0.3522, 0.2883, 0.3047, 0.665}},
                                   {3.2, {17, 8, 0.05, 10, 0.1, 14}, {0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381}}};
  return hartmann(wells, x);
}

template <std::size_t count>
double shekel(Coordinates x) {
  struct Pit {
    std::array<double, 4> centre;
    double width;
  };
  static constexpr Pit pits[] = {{{4, 4, 4, 4}, 0.1}, {{1, 1, 1, 1}, 0.2},    {{8, 8, 8, 8}, 0.2}, {{6, 6, 6, 6}, 0.4},
                                 {{3, 7, 3, 7}, 0.4}, {{2, 9, 2, 9}, 0.6},    {{5, 5, 3, 3}, 0.3}, {{8, 1, 8, 1}, 0.7},
                                 {{6, 2, 6, 2}, 0.5}, {{7, 3.6, 7, 3.6}, 0.5}};
  double sum = 0;
  for (const Pit& pit : std::span(pits).first(count)) sum -= 1 / (squared_distance(x, pit.centre) + pit.width);
  return sum;
}

}  // namespace flockfit::problems::classic
