#include "data/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <span>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "data/power_transform.hpp"

namespace flockfit::data {
namespace {

struct PresentValues {
  double mean = 0;
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
};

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
  const double power = scale == Scale::power ? most_likely_power(values) : 1;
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

double ColumnScaling::operator()(double value) const {
  return (tame_yeo_johnson(std::isnan(value) ? fill : value, power, low, high) - centre) / spread;
}

Scaling learn_scaling(Scale scale, const Matrix& x) {
  Scaling scaling(x.cols());
  for_each_matrix_column(x, scale == Scale::power, [&](std::size_t column) {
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
