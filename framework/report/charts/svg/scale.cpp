#include "report/charts/svg/scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <limits>

#include "data/times.hpp"

namespace flockfit::report::svg {
namespace {

/// 1, 2 or 5 times a power of ten, and at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

double time_step(double least) {
  for (const double step : {1, 10, 60, 600, 1800, 3600, 10800, 21600, 43200}) {
    if (step >= least) return step;
  }
  return data::seconds_per_day * round_step(std::max(least / data::seconds_per_day, 1.0));
}

/// With "1e-5" for "1e-05", and "1e6" for "1e+06".
std::string number_text(double value) {
  const double size = std::abs(value);
  if (size == 0 || (size >= 1e-3 && size < 1e6)) return fmt::format("{:.13g}", value + 0.0);
  const std::string text = fmt::format("{:.12e}", value);
  const std::size_t mark = text.find('e');
  return fmt::format("{}e{}", std::stod(text.substr(0, mark)), std::stoi(text.substr(mark + 1)));
}

}  // namespace

std::string time_text(double seconds) {
  const auto whole = static_cast<std::time_t>(std::floor(seconds));
  std::tm parts{};
  gmtime_r(&whole, &parts);
  std::array<char, 40> text{};
  std::strftime(text.data(), text.size(),
                whole % 60 != 0                                ? "%F %T"
                : std::fmod(whole, data::seconds_per_day) != 0 ? "%F %R"
                                                               : "%F",
                &parts);
  return text.data();
}

Scale::Scale(const ChartAxis& axis, std::span<const double> values)
    : axis_(axis), low_(std::numeric_limits<double>::infinity()), high_(-low_) {
  for (const double value : values) {
    if (!std::isfinite(transformed(value))) continue;
    low_ = std::min(low_, transformed(value));
    high_ = std::max(high_, transformed(value));
  }
  if (low_ > high_) low_ = high_ = 0;
  const double margin = 0.04 * (high_ - low_);
  // Bars start at 0, and would look longer than they are if the axis began below it.
  const bool starts_at_zero = low_ == 0 && axis.kind != AxisKind::logarithmic;
  low_ = axis.low ? transformed(*axis.low) : low_ - (starts_at_zero ? 0 : margin);
  high_ = axis.high ? transformed(*axis.high) : high_ + margin;
  if (high_ - low_ <= 1e-11 * std::abs(high_) + 1e-300) {
    const double room = std::abs(high_) > 1e-290 ? 0.05 * std::abs(high_) : 1;
    if (!axis.low) low_ -= room;
    high_ += room;
  }
  if (axis.categories.empty()) return;
  low_ = static_cast<double>(axis.categories.size()) - 0.5;
  high_ = -0.5;
}

void Scale::place(double from, double to) {
  from_ = from;
  to_ = to;
}

double Scale::transformed(double value) const {
  // The difference of larger values could overflow.
  constexpr double largest = 1e300;
  return axis_.kind == AxisKind::logarithmic ? std::log10(value) : std::abs(value) < largest ? value : std::nan("");
}

double Scale::share(double value) const {
  return (transformed(value) - low_) / (high_ - low_);
}

double Scale::pixel(double value) const {
  // Some viewers drop a path that reaches very far outside the picture.
  constexpr double farthest = 100;
  const double along = share(value);
  return std::isfinite(along) ? from_ + std::clamp(along, -farthest, farthest) * (to_ - from_) : std::nan("");
}

std::vector<Scale::Tick> Scale::even_ticks(double low, double high, double most) const {
  const bool dates = axis_.kind == AxisKind::dates;
  const double least = std::max((high - low) / most, axis_.kind == AxisKind::whole ? 1.0 : 0.0);
  const double step = dates ? time_step(least) : round_step(least);
  std::vector<Tick> found;
  for (int k = 0; k <= most; ++k) {
    const double value = (std::ceil(low / step) + k) * step;
    if (value <= high + 1e-9 * step) found.push_back({value, dates ? time_text(value) : number_text(value)});
  }
  return found;
}

std::vector<Scale::Tick> Scale::ticks(double most) const {
  std::vector<Tick> found;
  for (const std::string& name : axis_.categories) found.push_back({static_cast<double>(found.size()), name});
  if (!found.empty()) return found;
  if (axis_.kind != AxisKind::logarithmic) return even_ticks(low_, high_, most);
  const int stride = static_cast<int>(round_step(std::max((high_ - low_) / most, 1.0)));
  for (int power = static_cast<int>(std::floor(low_)); power <= high_; ++power) {
    for (const int digit : {1, 2, 5}) {
      const double value = digit * std::pow(10.0, power);
      const bool is_wanted = digit == 1 ? power % stride == 0 : 3 * (high_ - low_) <= most;
      if (is_wanted && share(value) > -1e-9 && share(value) < 1 + 1e-9) found.push_back({value, number_text(value)});
    }
  }
  return found.size() >= 2 ? found : even_ticks(std::pow(10, low_), std::pow(10, high_), most / 2);
}

}  // namespace flockfit::report::svg
