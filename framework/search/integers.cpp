#include "search/integers.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace flockfit::search {

Box with_whole_bounds(Box box) {
  for (std::size_t j = 0; j < box.dimensions(); ++j) {
    if (box.kinds[j] != FLOCKFIT_INTEGER) continue;
    if (std::ceil(box.lower[j]) > box.upper[j]) {
      throw InputError("coordinate {} is an integer, but there is none from {} to {}", j + 1, box.lower[j],
                       box.upper[j]);
    }
    box.lower[j] = std::ceil(box.lower[j]) + 0.0;
    box.upper[j] = std::floor(box.upper[j]);
  }
  return box;
}

void round_integers(const Box& box, std::span<double> points) {
  for (std::size_t j = 0; j < box.dimensions(); ++j) {
    if (box.kinds[j] != FLOCKFIT_INTEGER) continue;
    // Adding 0 turns -0 into 0, so that one number has one spelling and one key in the journal.
    for (std::size_t at = j; at < points.size(); at += box.dimensions()) {
      points[at] = std::clamp(std::round(points[at]), box.lower[j], box.upper[j]) + 0.0;
    }
  }
}

}  // namespace flockfit::search
