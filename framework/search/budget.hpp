#pragma once

#include <flockfit/spec.hpp>
#include <span>

#include "base/stopwatch.hpp"

namespace flockfit::search {

/// What is left of a search's evaluations and time. Every division of limits is made here, and each share is taken
/// from the remainder, so that a later step inherits what earlier ones did not use.
class Budget {
 public:
  explicit Budget(const Limits& limits) : limits_(limits) {}

  void limit_to(std::size_t evaluations) { limits_.evaluations = evaluations; }
  void spend(std::size_t evaluations) { spent_ += evaluations; }
  [[nodiscard]] bool covers(std::size_t evaluations) const { return limits_.evaluations == 0 || left() >= evaluations; }

  /// The fraction parts / whole of the remainder: rounded down, but at least 1 evaluation while any is left.
  [[nodiscard]] Limits share(std::size_t parts, std::size_t whole) const;

  /// The limits for turn `index` of `count`: the remainder divided equally among the turns that are left, rounded up.
  /// The generations are divided too.
  [[nodiscard]] Limits turn(std::size_t index, std::size_t count) const;

  /// A copy that holds back 1 / divisor of the original limits.
  [[nodiscard]] Budget reserving(std::size_t divisor) const;

  /// The remaining evaluations in proportion to the weights, at least 1 each. Zeros if evaluations are not limited.
  [[nodiscard]] std::vector<std::size_t> split(std::span<const std::size_t> weights) const;

 private:
  [[nodiscard]] std::size_t left() const { return limits_.evaluations - std::min(spent_, limits_.evaluations); }

  Limits limits_;
  std::size_t spent_ = 0;
  double reserved_seconds_ = 0;
  Stopwatch watch_;
};

/// Part `index` of `total` in `count` equal parts. The first parts take the remainder.
[[nodiscard]] inline std::size_t equal_part(std::size_t total, std::size_t index, std::size_t count) {
  return (total + count - 1 - index) / count;
}

}  // namespace flockfit::search
