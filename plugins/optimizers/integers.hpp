#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <flockfit/box.hpp>

namespace flockfit::sdk {

/// Whether only the coordinate's whole values matter.
inline bool moves_in_whole_steps(const Box& box, std::size_t j) {
  return box.kinds[j] == FLOCKFIT_INTEGER && std::ceil(box.lower[j]) <= box.upper[j];
}

/// The nearest value that the coordinate takes.
inline double nearest_allowed(double value, const Box& box, std::size_t j) {
  if (!moves_in_whole_steps(box, j)) return std::clamp(value, box.lower[j], box.upper[j]);
  return std::clamp(std::round(value), std::ceil(box.lower[j]), std::floor(box.upper[j]));
}

}  // namespace flockfit::sdk
