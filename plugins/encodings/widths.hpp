#pragma once

#include <algorithm>
#include <cmath>
#include <flockfit/encoding.hpp>
#include <numeric>

namespace flockfit::sdk {

/// Adapts a kernel's width to the subset. Squared distances shrink with the `share` of the table's variance that is
/// kept, so the width's starting value is multiplied by sqrt(share). Other values are shifted by the same amount in the
/// logit of their position in the range. So the ends stay fixed, and every subset can still reach the whole range.
class Width {
 public:
  Width(const EncodingTask::Parameter& parameter, std::size_t position)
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

/// All the widths that follow the subset: the searched ones, unless the option `adapt_width` is off.
class Widths {
 public:
  explicit Widths(const EncodingTask& task) : shares_(variance_shares(task)) {
    for (std::size_t k = 0; k < task.parameters.size() && task.options.flag("adapt_width"); ++k) {
      const EncodingTask::Parameter& parameter = task.parameters[k];
      const bool is_width = parameter.has(FLOCKFIT_WIDTH) && !parameter.has(FLOCKFIT_WHOLE) && parameter.low > 0;
      if (is_width && !parameter.is_fixed()) widths_.emplace_back(parameter, k);
    }
  }

  /// Gives the candidate these weights, and widths to match.
  void apply(const std::vector<double>& weights, Decoded to) const {
    for (std::size_t f = 0; f < weights.size(); ++f) to.weights[f] *= weights[f];
    const double share = share_of(weights);
    for (const Width& width : widths_) to.parameters[width.index] = width.adapted(to.parameters[width.index], share);
  }

  void restore(const std::vector<double>& weights, std::span<double> parameters) const {
    const double share = share_of(weights);
    for (const Width& width : widths_) parameters[width.index] = width.restored(parameters[width.index], share);
  }

  /// The host gives no derivatives with respect to the weights, so only those of the widths are corrected.
  void pull_back(const std::vector<double>& weights, const Derivatives& derivatives) const {
    const double share = share_of(weights);
    for (const Width& width : widths_) {
      derivatives.by_parameter[width.index] *= width.slope(derivatives.parameters[width.index], share);
    }
  }

 private:
  /// Each feature's part of the scaled table's variance, and so of the squared distances between rows.
  static std::vector<double> variance_shares(const EncodingTask& task) {
    std::vector<double> shares(task.features.size(), 0.0);
    for (std::size_t c = 0; c < task.column_features.size(); ++c) {
      const std::span<const double> column = task.column(c);
      const double mean = std::accumulate(column.begin(), column.end(), 0.0) / static_cast<double>(column.size());
      for (const double value : column) shares[task.column_features[c]] += (value - mean) * (value - mean);
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share = total > 0 ? share / total : 1 / static_cast<double>(shares.size());
    return shares;
  }

  [[nodiscard]] double share_of(const std::vector<double>& weights) const {
    double share = 0;
    for (std::size_t f = 0; f < weights.size(); ++f) share += weights[f] * weights[f] * shares_[f];
    return std::clamp(share, 1e-300, 1.0);
  }

  std::vector<double> shares_;
  std::vector<Width> widths_;
};

}  // namespace flockfit::sdk
