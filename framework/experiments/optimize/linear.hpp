#pragma once

#include <span>
#include <string>
#include <string_view>

#include "data/matrix.hpp"

namespace flockfit::experiments {

/// A weighted sum of quantities, plus a constant. As a constraint, it must be at most 0, or equal to 0.
struct Linear {
  Vector weights;
  double constant = 0;
  bool is_equation = false;
  /// As the user wrote it.
  std::string text;

  [[nodiscard]] double operator()(const Vector& quantities) const {
    return weights.head(quantities.size()).dot(quantities) + constant;
  }
};

/// Reads "2 * a + b - 3". A name may hold any character, since the longest one that fits is taken. Throws InputError.
[[nodiscard]] Linear parse_sum(std::string_view text, std::span<const std::string> names);

/// Reads two such sums with <=, >= or = between them.
[[nodiscard]] Linear parse_constraint(std::string_view text, std::span<const std::string> names);

/// Moves `x` within its bounds until the equations hold, by projecting onto each in turn (Kaczmarz's method). It gives
/// up after `sweeps` rounds. A coordinate moves in proportion to the square of the distance between its bounds.
void meet_equations(std::span<const Linear> equations, const Vector& lower, const Vector& upper, int sweeps, Vector& x);

}  // namespace flockfit::experiments
