#pragma once

#include <flockfit/abi.h>

#include <cmath>
#include <numbers>

namespace flockfit::sdk {

/// The host's random stream. Unlike the distributions of <random>, these give the same numbers with every standard
/// library. C++ leaves the order of a sum's operands open, so give each draw a statement of its own.
class Random {
 public:
  explicit Random(const flockfit_random& stream) : stream_(&stream) {}

  /// In [0, 1).
  double uniform() { return static_cast<double>(stream_->next(stream_->state) >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// In [0, count).
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(uniform() * static_cast<double>(count)); }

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
