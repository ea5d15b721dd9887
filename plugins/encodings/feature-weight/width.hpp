#pragma once

#include <algorithm>
#include <cmath>
#include <flockfit/encoding.hpp>

namespace feature_weight {

/// Makes a kernel's width follow the subset. Squared distances shrink with the `share` of the table's variance that is
/// kept, so the width's starting value is multiplied by sqrt(share). The rest of its range moves along, less and less
/// towards the ends: every subset can reach the whole range, and none can leave it.
class Width {
 public:
  Width(const flockfit::sdk::EncodingTask::Parameter& parameter, std::size_t position)
      : index(position),
        low_(parameter.low),
        high_(parameter.high),
        length_(std::log(high_) - std::log(low_)),
        anchor_(std::clamp(position_of(parameter.start), 0.1, 0.9)) {}

  [[nodiscard]] double adapted(double value, double share) const { return warped(value, odds_ratio(share)); }
  [[nodiscard]] double restored(double value, double share) const { return warped(value, 1 / odds_ratio(share)); }

  /// The derivative of `adapted`, given its result.
  [[nodiscard]] double slope(double result, double share) const {
    const double value = restored(result, share);
    const double ratio = odds_ratio(share);
    return result / value * ratio / std::pow(1 + (ratio - 1) * position_of(value), 2);
  }

  /// Its position among the task's parameters.
  std::size_t index;

 private:
  /// Where the value lies in its range, from 0 to 1 on the logarithmic scale.
  [[nodiscard]] double position_of(double value) const { return (std::log(value) - std::log(low_)) / length_; }

  [[nodiscard]] double odds_ratio(double share) const {
    const double target = std::max(anchor_ + std::log(share) / 2 / length_, anchor_ / 4);
    return target / (1 - target) / (anchor_ / (1 - anchor_));
  }

  /// Moves the value from position p to the one whose odds are ratio * p / (1 - p).
  [[nodiscard]] double warped(double value, double ratio) const {
    if (value <= low_ || value >= high_) return value;
    const double position = position_of(value);
    const double moved = ratio * position / (1 + (ratio - 1) * position);
    return std::clamp(value * std::exp((moved - position) * length_), low_, high_);
  }

  double low_;
  double high_;
  double length_;
  double anchor_;
};

}  // namespace feature_weight
