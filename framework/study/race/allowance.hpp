#pragma once

#include <algorithm>

#include "base/stopwatch.hpp"
#include "search/options.hpp"

namespace flockfit::study {

/// What is left of some limits.
class Allowance {
 public:
  explicit Allowance(const search::Limits& limits) : limits_(limits) {}

  void spend(std::size_t evaluations) { spent_ += evaluations; }

  /// So many parts of it, but never nothing.
  [[nodiscard]] search::Limits share(std::size_t parts, std::size_t whole) const {
    search::Limits share = limits_;
    if (limits_.evaluations > 0) share.evaluations = std::max<std::size_t>(1, left() * parts / whole);
    if (limits_.seconds > 0) share.seconds = std::max(1e-9, (limits_.seconds - watch_.seconds()) * parts / whole);
    return share;
  }

  [[nodiscard]] bool covers(std::size_t evaluations) const { return limits_.evaluations == 0 || left() >= evaluations; }

 private:
  [[nodiscard]] std::size_t left() const { return limits_.evaluations - spent_; }

  search::Limits limits_;
  std::size_t spent_ = 0;
  Stopwatch watch_;
};

}  // namespace flockfit::study
