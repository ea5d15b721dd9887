#include "data/power_transform.hpp"

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <vector>

namespace flockfit::data {
namespace {

constexpr std::size_t power_sample_size = 2048;
constexpr int power_precision_bits = 14;
// Stronger powers would squeeze most of a column into a point.
constexpr double lowest_power = -2;
constexpr double highest_power = 4;
// A negative power has an asymptote. Values must stay exp(-this) away from it, or rounding would merge them.
constexpr double deepest_squeeze = 12;

double signed_log(double value) {
  return std::copysign(std::log1p(std::abs(value)), value);
}

double transform_from_log(double log, double power) {
  const double exponent = log >= 0 ? power : power - 2;
  return exponent == 0 ? log : std::expm1(exponent * log) / exponent;
}

std::vector<double> sampled_logs(std::span<const double> values) {
  const auto present = static_cast<std::size_t>(std::ranges::count_if(values, [](double v) { return !std::isnan(v); }));
  std::vector<double> logs;
  std::size_t credit = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    credit += power_sample_size;
    if (credit < present) continue;
    credit -= present;
    logs.push_back(signed_log(value));
  }
  return logs;
}

}  // namespace

double yeo_johnson(double value, double power) {
  return power == 1 ? value : transform_from_log(signed_log(value), power);
}

double tame_yeo_johnson(double value, double power, double low, double high) {
  const double exact = yeo_johnson(value, power);
  if (!(value < low || value > high)) return exact;
  const double bottom = yeo_johnson(low, power);
  const double top = yeo_johnson(high, power);
  const double limit = (far_margin + std::max(low - value, value - high) / (high - low)) * (top - bottom);
  return value < low ? std::max(exact, bottom - limit) : std::min(exact, top + limit);
}

double most_likely_power(std::span<const double> values) {
  const std::vector<double> logs = sampled_logs(values);
  if (logs.empty()) return 1;
  const auto ends = std::ranges::minmax(logs);
  // Any transform of two values is a straight line.
  if (std::ranges::none_of(logs, [&](double log) { return ends.min < log && log < ends.max; })) return 1;

  const auto count = static_cast<double>(logs.size());
  double mean_log = 0;
  for (const double log : logs) mean_log += log / count;
  const auto negative_log_likelihood = [&](double power) {
    const double shift = transform_from_log(mean_log, power);
    double sum = 0;
    double squares = 0;
    for (const double log : logs) {
      const double value = transform_from_log(log, power) - shift;
      sum += value;
      squares += value * value;
    }
    return std::log((squares - sum * sum / count) / count) / 2 - (power - 1) * mean_log;
  };
  // Squares of the transformed values have to stay finite too.
  const double largest_exponent = std::max(1.0, 300 / std::max(-ends.min, ends.max));
  const double low = std::max({lowest_power, 2 - largest_exponent, -deepest_squeeze / std::max(ends.max, 1.0)});
  const double high = std::min({highest_power, largest_exponent, 2 + deepest_squeeze / std::max(-ends.min, 1.0)});
  return boost::math::tools::brent_find_minima(negative_log_likelihood, low, high, power_precision_bits).first;
}

}  // namespace flockfit::data
