#pragma once

#include <algorithm>
#include <cstddef>

namespace bayes {

/// The side L of TuRBO's trust region, as a share of the box. Successes in a row double it, and failures halve it.
class TrustRegion {
 public:
  explicit TrustRegion(std::size_t dimensions) : failure_tolerance_(std::max<std::size_t>(4, dimensions / 3)) {}

  [[nodiscard]] double side() const { return side_; }

  /// A batch succeeds if it improves on the region's best point. If it fails, each of its points counts.
  void record(bool success, std::size_t batch) {
    successes_ = success ? successes_ + 1 : 0;
    failures_ = success ? 0 : failures_ + batch;
    if (successes_ < success_tolerance && failures_ < failure_tolerance_) return;
    side_ = success ? std::min(2 * side_, longest_side) : side_ / 2;
    successes_ = failures_ = 0;
  }

 private:
  static constexpr std::size_t success_tolerance = 3;
  static constexpr double longest_side = 1.6;

  std::size_t failure_tolerance_;
  double side_ = 0.8;
  std::size_t successes_ = 0;
  std::size_t failures_ = 0;
};

}  // namespace bayes
