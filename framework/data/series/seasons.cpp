#include <cmath>
#include <limits>

#include "data/series/layout.hpp"
#include "data/times.hpp"

namespace flockfit::data {
namespace {

constexpr std::size_t fewest_repeats = 3;
constexpr std::size_t longest_sought_season = 400;
constexpr TimeIndex most_steps_searched = 4000;

// For each distance, the variance of the differences between values so far apart. A steady trend adds nothing to it.
Vector variogram(const Vector& values, Eigen::Index longest) {
  Vector variances = Vector::Zero(longest + 1);
  for (Eigen::Index distance = 1; distance <= longest; ++distance) {
    const Eigen::Index pairs = values.size() - distance;
    const auto differences = values.tail(pairs).array() - values.head(pairs).array();
    variances[distance] = (differences - differences.mean()).square().mean();
  }
  return variances;
}

}  // namespace

Indices calendar_seasons(const Spacing& spacing, std::size_t block_columns, std::size_t span) {
  std::vector<double> lengths;
  if (spacing.hours.ever_closes()) {
    const auto per_day = static_cast<double>(spacing.hours.steps.size());
    lengths = {per_day, per_day * static_cast<double>(spacing.hours.weekdays.size())};
    if (lengths.back() == per_day) lengths.pop_back();
  } else if (spacing.unit == TimeUnit::second) {
    const double per_day = seconds_per_day / spacing.size;
    lengths = {per_day, 7 * per_day, 7 * per_day == 1 ? 52.0 : 0.0};
  } else if (spacing.unit == TimeUnit::weekday) {
    lengths = {5};
  } else if (spacing.unit == TimeUnit::month) {
    lengths = {12 / spacing.size};
  } else {
    lengths = {static_cast<double>(block_columns), 7.0 * static_cast<double>(block_columns)};
  }
  Indices seasons;
  for (const double length : lengths) {
    if (length < 2 || length != std::floor(length) || fewest_repeats * length > static_cast<double>(span)) continue;
    seasons.push_back(static_cast<std::size_t>(length));
  }
  return seasons;
}

Indices plausible_seasons(const Spacing& spacing, std::size_t block_columns) {
  Indices seasons = calendar_seasons(spacing, block_columns, std::numeric_limits<std::size_t>::max());
  const bool ends_in_a_week =
      spacing.unit == TimeUnit::weekday || (spacing.unit == TimeUnit::second && spacing.size <= seconds_per_day);
  if (ends_in_a_week && !seasons.empty()) seasons.push_back(52 * seasons.back());
  return seasons;
}

std::size_t repeating_season(const Observations& target, std::size_t count) {
  const TimeIndex last = target.indices[count - 1];
  const TimeIndex first = std::max(target.indices.front(), last - most_steps_searched);
  Vector values(last - first + 1);
  for (TimeIndex index = first; index <= last; ++index) values[index - first] = target.interpolated(index);
  const auto longest = std::min<Eigen::Index>(values.size() / fewest_repeats + 1, longest_sought_season);
  if (longest < 3) return 1;
  const Vector variances = variogram(values, longest);

  // A season shows as a dip in the variogram, well below its earlier peak. Multiples of the season dip about as deep,
  // so the first dip that is nearly the deepest is taken.
  const double clear_dip = values.size() < 100 ? 0.3 : 0.6;
  double deepest = HUGE_VAL;
  double peak = 0;
  std::vector<std::pair<Eigen::Index, double>> dips;
  for (Eigen::Index distance = 2; distance < longest; ++distance) {
    peak = std::max(peak, variances[distance - 1]);
    const Eigen::Index from = distance - std::max<Eigen::Index>(distance / 4, 1);
    const Eigen::Index until = std::min(longest, 2 * distance - from);
    const double variance = variances[distance];
    if (variance >= clear_dip * peak || variance > variances.segment(from, until - from + 1).minCoeff()) continue;
    dips.emplace_back(distance, peak);
    deepest = std::min(deepest, variance);
  }
  for (const auto& [distance, peak_before] : dips) {
    if (variances[distance] - deepest <= 0.15 * (peak_before - deepest)) return distance;
  }
  return 1;
}

}  // namespace flockfit::data
