#pragma once

#include <flockfit/search.hpp>

namespace flockfit::sdk {

/// Positions of coordinates, ascending.
using Subset = std::vector<std::size_t>;

/// Separates a box's switches, which are on or off, from its other coordinates.
class Switches {
 public:
  explicit Switches(const Box& box) : box_(box) {
    for (std::size_t j = 0; j < box.dimensions(); ++j) (box.kinds[j] == FLOCKFIT_SWITCH ? all : others).push_back(j);
  }

  [[nodiscard]] bool is_on(const Point& x, std::size_t j) const { return x[j] > box_.thresholds[j]; }

  [[nodiscard]] Subset on_in(const Point& x) const {
    Subset on;
    std::ranges::copy_if(all, std::back_inserter(on), [&](std::size_t j) { return is_on(x, j); });
    return on;
  }

  /// Moves a switch well past its threshold, so that a small step does not undo it.
  void flip(Point& x, std::size_t j, Random& random) const {
    x[j] = std::lerp(is_on(x, j) ? box_.lower[j] : box_.upper[j], box_.thresholds[j], random.uniform(0, 0.5));
  }

  Subset all;
  Subset others;

 private:
  const Box& box_;
};

}  // namespace flockfit::sdk
