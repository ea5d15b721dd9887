// Gives each parameter one of a few evenly spaced levels. Replace `decode` and its inverse, `encode`, with your own.
// <flockfit/encoding.hpp> lists what else an encoding can offer, and how one selects features.
#include <cmath>
#include <flockfit/encoding.hpp>

using namespace flockfit::sdk;

namespace {

class MyEncoding {
 public:
  explicit MyEncoding(const EncodingTask& task) : steps_(task.options.real("levels") - 1) {
    for (std::size_t k = 0; k < task.parameters.size(); ++k) {
      if (!task.parameters[k].is_fixed()) axes_.push_back({k, task.parameters[k]});
    }
  }

  /// The coordinates that optimizers see: one for each parameter that is searched.
  [[nodiscard]] Box box() const { return {axes_.size(), -1, 1}; }

  void decode(Coordinates from, Decoded to) const {
    for (std::size_t j = 0; j < axes_.size(); ++j) {
      const auto& [index, p] = axes_[j];
      const double share = std::round((from[j] + 1) / 2 * steps_) / steps_;
      const double value =
          is_logarithmic(p) ? p.low * std::pow(p.high / p.low, share) : std::lerp(p.low, p.high, share);
      to.parameters[index] = std::clamp(p.has(FLOCKFIT_WHOLE) ? std::round(value) : value, p.low, p.high);
    }
  }

  void encode(Decoded from, std::span<double> to) const {
    for (std::size_t j = 0; j < axes_.size(); ++j) {
      const auto& [index, p] = axes_[j];
      const double value = from.parameters[index];
      const double share =
          is_logarithmic(p) ? std::log(value / p.low) / std::log(p.high / p.low) : (value - p.low) / (p.high - p.low);
      to[j] = 2 * share - 1;
    }
  }

 private:
  struct Axis {
    std::size_t index;
    EncodingTask::Parameter parameter;
  };

  static bool is_logarithmic(const EncodingTask::Parameter& p) { return p.has(FLOCKFIT_LOGARITHMIC) && p.low > 0; }

  double steps_;
  std::vector<Axis> axes_;
};

}  // namespace

FLOCKFIT_PLUGIN(encoding<MyEncoding>({
    .name = "@NAME@",
    .summary = "Each parameter takes one of a few levels, evenly spaced on its scale",
    .options = {integer("levels", 37, {2, 10000}, "Values that a parameter can take")},
}))
