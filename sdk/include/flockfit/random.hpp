#pragma once

#include <flockfit/abi.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <flockfit/sizes.hpp>
#include <initializer_list>
#include <numbers>
#include <span>
#include <stdexcept>

namespace flockfit::sdk {

/// The host's random stream. Unlike the distributions of <random>, these give the same numbers with every standard
/// library. C++ does not fix the order in which operands are evaluated, so give each draw a statement of its own.
///
/// This is a view: copies draw from the same stream, which the host owns. Do not use it on threads of your own.
class Random {
 public:
  explicit Random(const flockfit_random& stream) : stream_(&require_whole(&stream)) {}

  /// In [0, 1).
  double uniform() { return fraction(stream_->next(stream_->state)); }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// The numbers that repeated calls of `uniform` would give. Each draw is a call that the compiler cannot see into, so
  /// a hot loop is faster if its numbers are drawn beforehand.
  void fill_uniform(std::span<double> numbers) {
    const auto next = stream_->next;
    void* const state = stream_->state;
    for (double& number : numbers) number = fraction(next(state));
  }

  /// In [0, count).
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(uniform() * static_cast<double>(count)); }

  /// In [0, count), and none of `taken`. Throws std::logic_error unless `taken` has fewer than `count` entries.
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

  /// Standard normal numbers by Marsaglia's polar method. It is faster than `normal`, and gives a different sequence.
  void fill_normal(std::span<double> numbers) {
    for (std::size_t i = 0; i < numbers.size();) {
      const double u = uniform(-1, 1);
      const double v = uniform(-1, 1);
      const double s = u * u + v * v;
      if (s >= 1 || s == 0) continue;
      const double factor = std::sqrt(-2 * std::log(s) / s);
      numbers[i++] = u * factor;
      if (i < numbers.size()) numbers[i++] = v * factor;
    }
  }

 private:
  static double fraction(std::uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

  const flockfit_random* stream_;
};

}  // namespace flockfit::sdk
