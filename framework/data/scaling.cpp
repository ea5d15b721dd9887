#include "data/scaling.hpp"

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "data/no_value.hpp"

namespace flockfit::data {
namespace {

constexpr std::size_t power_sample_size = 2048;
constexpr int power_precision_bits = 14;
// Stronger powers would squeeze most of a column into a point.
constexpr double lowest_power = -2;
constexpr double highest_power = 4;
// A negative power has an asymptote. Values must stay exp(-asymptote_margin) away from it, or rounding would merge
// them.
constexpr double asymptote_margin = 12;

double signed_log(double value) {
  return std::copysign(std::log1p(std::abs(value)), value);
}

/// The Yeo-Johnson transform of the value whose `signed_log` this is.
double transform_from_log(double log, double power) {
  const double exponent = log >= 0 ? power : power - 2;
  return exponent == 0 ? log : std::expm1(exponent * log) / exponent;
}

/// `yeo_johnson` with bounded extrapolation beyond the training range [low, high], where the exact transform can grow
/// by orders of magnitude. Measured in widths of the range, the result is at most `far_margin` further outside than the
/// value was. It is still monotonic.
double bounded_yeo_johnson(double value, double power, double low, double high) {
  const double exact = yeo_johnson(value, power);
  if (!(value < low || value > high)) return exact;
  const double bottom = yeo_johnson(low, power);
  const double top = yeo_johnson(high, power);
  const double limit = (far_margin + std::max(low - value, value - high) / (high - low)) * (top - bottom);
  return value < low ? std::max(exact, bottom - limit) : std::min(exact, top + limit);
}

/// The signed logarithms of up to `power_sample_size` values, evenly spaced among those that are present.
std::vector<double> sampled_logs(std::span<const double> values) {
  const auto present = static_cast<std::size_t>(std::ranges::count_if(values, std::not_fn(is_nan)));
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

struct PresentValues {
  double mean = 0;
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
};

/// Stops counting at `enough`.
std::size_t distinct_values(std::span<const double> values, std::size_t enough) {
  std::set<double> seen;
  for (std::size_t k = 0; k < values.size() && seen.size() < enough; ++k) {
    if (!std::isnan(values[k])) seen.insert(values[k]);
  }
  return seen.size();
}

bool has_two_values(std::span<const double> values, const PresentValues& present) {
  return std::ranges::none_of(values, [&](double value) { return present.low < value && value < present.high; });
}

bool has_power(Scale scale) {
  return scale == Scale::power || scale == Scale::balanced_power;
}

PresentValues survey_present(std::span<const double> values) {
  PresentValues present;
  double count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    present.mean += value;
    present.low = std::min(present.low, value);
    present.high = std::max(present.high, value);
    ++count;
  }
  present.mean /= std::max(count, 1.0);
  return present;
}

// The one-pass variance of shifted data. The shift is the transform of the mean, which is close enough to the mean of
// the transformed values to avoid cancellation.
ColumnScaling standardized(ColumnScaling scaling, std::span<const double> values) {
  scaling.centre = yeo_johnson(scaling.fill, scaling.power);
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const double deviation = (scaling.power == 1 ? value : yeo_johnson(value, scaling.power)) - scaling.centre;
    sum += deviation;
    squares += deviation * deviation;
  }
  const auto count = static_cast<double>(values.size());
  const double spread = std::sqrt((squares - sum * sum / count) / count);
  scaling.centre += sum / count;
  scaling.spread = spread > 0 ? spread : 1;
  return scaling;
}

ColumnScaling learn_column_scaling(Scale scale, std::span<const double> values) {
  const PresentValues present = survey_present(values);
  if (scale == Scale::none) return {.fill = present.mean};
  // Rounding would give a constant a tiny spread, and dividing by that would turn it into noise.
  if (!(present.low < present.high)) return {.fill = present.mean, .centre = present.mean};
  if (scale == Scale::minmax) {
    return {.fill = present.mean, .centre = present.low, .spread = present.high - present.low};
  }
  if (scale != Scale::standard && scale != Scale::power && has_two_values(values, present)) {
    // Standardized, a rare level would lie much further from all other rows than a common one.
    const double step = present.high - present.low;
    if (scale != Scale::lssvmlab) return {.fill = present.mean, .centre = present.mean, .spread = step};
    return {.fill = present.mean, .centre = std::midpoint(present.low, present.high), .spread = step / 2};
  }
  if (scale == Scale::lssvmlab) {
    const auto rows = static_cast<double>(values.size());
    const auto continuous = static_cast<std::size_t>(std::ceil(std::sqrt(rows)));
    if (distinct_values(values, continuous) < continuous) return {.fill = present.mean};
    // MATLAB's standard deviation divides by n - 1.
    ColumnScaling scaling = standardized({.fill = present.mean}, values);
    scaling.spread *= std::sqrt(rows / (rows - 1));
    return scaling;
  }
  // The most likely power for a column that is mostly zeros merges all of its other values.
  if (scale == Scale::balanced_power && 3 * std::ranges::count(values, present.low) > std::ssize(values)) {
    return standardized({.fill = present.mean}, values);
  }
  const double power = has_power(scale) ? most_likely_power(values) : 1;
  if (power == 1) return standardized({.fill = present.mean}, values);
  return standardized({.fill = present.mean, .power = power, .low = present.low, .high = present.high}, values);
}

void for_each_matrix_column(const Matrix& x, bool costly, const std::function<void(std::size_t)>& body) {
  const auto each = [&](std::size_t first, std::size_t size) {
    for (std::size_t column = first; column < first + size; ++column) body(column);
  };
  if (x.size() < (costly ? 2'000 : 100'000)) return each(0, x.cols());
  // Short columns go to a thread several at a time.
  parallel_blocks(x.cols(), 1 + (costly ? 200 : 10'000) / x.rows(), each);
}

}  // namespace

double yeo_johnson(double value, double power) {
  return power == 1 ? value : transform_from_log(signed_log(value), power);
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
  const double low = std::max({lowest_power, 2 - largest_exponent, -asymptote_margin / std::max(ends.max, 1.0)});
  const double high = std::min({highest_power, largest_exponent, 2 + asymptote_margin / std::max(-ends.min, 1.0)});
  return boost::math::tools::brent_find_minima(negative_log_likelihood, low, high, power_precision_bits).first;
}

double quantile(Vector values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

double skewness(const Eigen::ArrayXd& values) {
  const Eigen::ArrayXd centred = values - values.mean();
  return centred.cube().mean() / std::pow(centred.square().mean(), 1.5);
}

double ColumnScaling::operator()(double value) const {
  return (bounded_yeo_johnson(std::isnan(value) ? fill : value, power, low, high) - centre) / spread;
}

Scaling learn_scaling(Scale scale, const Matrix& x) {
  Scaling scaling(x.cols());
  for_each_matrix_column(x, has_power(scale), [&](std::size_t column) {
    scaling[column] = learn_column_scaling(scale, {x.data() + column * x.rows(), static_cast<std::size_t>(x.rows())});
  });
  return scaling;
}

Matrix scaled(const Scaling& scaling, const Matrix& x) {
  Matrix result(x.rows(), x.cols());
  const bool costly = std::ranges::any_of(scaling, [](const ColumnScaling& each) { return each.power != 1; });
  for_each_matrix_column(x, costly, [&](std::size_t column) {
    const ColumnScaling& rule = scaling[column];
    const auto values = x.col(column).array();
    if (rule.power == 1) {
      result.col(column) = (values.isNaN().select(rule.fill, values) - rule.centre) / rule.spread;
    } else {
      result.col(column) = values.unaryExpr(rule);
    }
  });
  return result;
}

void to_json(Json& json, const ColumnScaling& scaling) {
  json = {{"fill", scaling.fill}, {"power", scaling.power}, {"centre", scaling.centre}, {"spread", scaling.spread}};
  if (std::isfinite(scaling.low)) json.update({{"low", scaling.low}, {"high", scaling.high}});
}

void from_json(const Json& json, ColumnScaling& scaling) {
  json.at("fill").get_to(scaling.fill);
  json.at("power").get_to(scaling.power);
  json.at("centre").get_to(scaling.centre);
  json.at("spread").get_to(scaling.spread);
  if (scaling.spread == 0) throw InputError("a feature's spread is 0");
  if (!json.contains("low") && !json.contains("high")) return;
  json.at("low").get_to(scaling.low);
  json.at("high").get_to(scaling.high);
  if (!(scaling.low < scaling.high)) throw InputError("a feature's range is empty");
}

}  // namespace flockfit::data
