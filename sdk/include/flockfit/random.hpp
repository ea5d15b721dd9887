#pragma once

#include <flockfit/abi.h>

#include <algorithm>
#include <cmath>
#include <flockfit/sizes.hpp>
#include <initializer_list>
#include <numbers>
#include <stdexcept>

namespace flockfit::sdk {

/// The host's random stream. Unlike the distributions of <random>, these give the same numbers with every standard
/// library. C++ leaves the order of a sum's operands open, so give each draw a statement of its own.
class Random {
 public:
  explicit Random(const flockfit_random& stream) : stream_(&require_whole(&stream)) {}

  /// In [0, 1).
  double uniform() { return static_cast<double>(stream_->next(stream_->state) >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// In [0, count).
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(uniform() * static_cast<double>(count)); }

  /// In [0, count), and none of `taken`.
  std::size_t other_than(std::initializer_list<std::size_t> taken, std::size_t count) {
    if (taken.size() >= count) throw std::logic_error("the population is too small to pick another member");
    for (;;) {
      const std::size_t index = below(count);
      if (std::find(taken.begin(), taken.end(), index) == taken.end()) return index;
    }
  }

  bool chance(double probability) { return uniform() < probability; }

  /// Mean 0 and variance 1, by Box and Muller's transform.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  const flockfit_random* stream_;
};

}  // namespace flockfit::sdk
