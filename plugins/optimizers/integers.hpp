#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <flockfit/box.hpp>

namespace flockfit::sdk {

/// Whether only the coordinate's whole values matter. An encoding spreads a parameter's whole values over the range
/// from -1 to 1, however many they are, so a coordinate with that range must not be rounded.
inline bool moves_in_whole_steps(const Box& box, std::size_t j) {
  const bool encoded = box.lower[j] == -1 && box.upper[j] == 1;
  return box.kinds[j] == FLOCKFIT_INTEGER && !encoded && std::ceil(box.lower[j]) <= box.upper[j];
}

/// The nearest value that the coordinate takes.
inline double nearest_allowed(double value, const Box& box, std::size_t j) {
  if (!moves_in_whole_steps(box, j)) return std::clamp(value, box.lower[j], box.upper[j]);
  return std::clamp(std::round(value), std::ceil(box.lower[j]), std::floor(box.upper[j]));
}

}  // namespace flockfit::sdk
