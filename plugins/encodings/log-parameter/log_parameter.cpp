#include <algorithm>
#include <cmath>
#include <flockfit/encoding.hpp>

using namespace flockfit::sdk;

namespace {

/// Spreads one parameter's range over a coordinate from -1 to 1.
class Axis {
 public:
  Axis(const EncodingTask::Parameter& parameter, std::size_t position, bool allow_logarithm)
      : index(position),
        whole_(parameter.has(FLOCKFIT_WHOLE)),
        low_(whole_ ? std::ceil(parameter.low) : parameter.low),
        high_(whole_ ? std::floor(parameter.high) : parameter.high),
        logarithmic_(allow_logarithm && parameter.has(FLOCKFIT_LOGARITHMIC) && low_ > 0) {
    if (low_ > high_) throw BadInput("the range of '" + parameter.name + "' holds no whole number. Widen it.");
    // Half a step beyond each end, so that rounding gives the outer integers as much room as the others.
    const double margin = whole_ ? 0.5 : 0;
    const double first = scaled(low_ - margin);
    const double last = scaled(high_ + margin);
    middle_ = first / 2 + last / 2;
    radius_ = last / 2 - first / 2;
  }

  [[nodiscard]] double value_at(double coordinate) const {
    if (coordinate <= -1) return low_;
    if (coordinate >= 1) return high_;
    const double on_scale = middle_ + coordinate * radius_;
    const double value = logarithmic_ ? std::exp(on_scale) : on_scale;
    return std::clamp(whole_ ? std::round(value) : value, low_, high_);
  }

  [[nodiscard]] double coordinate_of(double value) const {
    if (!whole_ && value <= low_) return -1;
    if (!whole_ && value >= high_) return 1;
    return radius_ > 0 ? (scaled(std::clamp(value, low_, high_)) - middle_) / radius_ : 0;
  }

  [[nodiscard]] double slope_at(double coordinate) const {
    if (whole_) return 0;
    return logarithmic_ ? radius_ * value_at(coordinate) : radius_;
  }

  /// Its position among the task's parameters.
  std::size_t index;

 private:
  [[nodiscard]] double scaled(double value) const { return logarithmic_ ? std::log(value) : value; }

  bool whole_;
  double low_;
  double high_;
  bool logarithmic_;
  double middle_ = 0;
  double radius_ = 0;
};

class LogParameter {
 public:
  explicit LogParameter(const EncodingTask& task) {
    const bool allow_logarithm = task.options.text("scale") == "log";
    for (std::size_t k = 0; k < task.parameters.size(); ++k) {
      if (!task.parameters[k].is_fixed()) axes_.emplace_back(task.parameters[k], k, allow_logarithm);
    }
  }

  /// No coordinate is FLOCKFIT_INTEGER, which would tell optimizers that only -1, 0 and 1 matter.
  [[nodiscard]] Box box() const { return {axes_.size(), -1, 1}; }

  void decode(Coordinates from, Decoded to) const {
    for (std::size_t j = 0; j < axes_.size(); ++j) to.parameters[axes_[j].index] = axes_[j].value_at(from[j]);
  }

  void encode(Decoded from, std::span<double> to) const {
    for (std::size_t j = 0; j < axes_.size(); ++j) to[j] = axes_[j].coordinate_of(from.parameters[axes_[j].index]);
  }

  void pull_back(Coordinates at, const Derivatives& derivatives) const {
    for (std::size_t j = 0; j < axes_.size(); ++j) {
      derivatives.by_coordinate[j] = derivatives.by_parameter[axes_[j].index] * axes_[j].slope_at(at[j]);
    }
  }

 private:
  std::vector<Axis> axes_;
};

}  // namespace

FLOCKFIT_PLUGIN(encoding<LogParameter>({
    .name = "log-parameter",
    .summary = "A coordinate for each searched parameter, on a logarithmic scale where its ratios matter",
    .options = {choice("scale", "log", "log,linear", "With linear, every range is searched on a linear scale")},
}))
