#include "data/drift.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "data/no_value.hpp"

namespace flockfit::data {
namespace {

using Values = std::vector<double>;
using ValueSpan = std::span<const double>;

// On fewer values, chance alone can look smooth.
constexpr std::size_t fewest_values = 30;
// Thresholds on the lag-1 autocorrelation. The less smooth the target, the smoother a feature must be, because tables
// collected in batches reach the lower thresholds too.
constexpr double noisy_target = 0.3;
constexpr double smooth_target = 0.75;
constexpr double smooth_feature = 0.8;
constexpr double very_smooth_feature = 0.95;

// Ranks are robust to outliers and skew. Each value is ranked within a subsample, which avoids a full sort.
Vector ranks_of(ValueSpan values) {
  Values sample;
  for (std::size_t place = 0; place < values.size(); place += values.size() / 1024 + 1) sample.push_back(values[place]);
  std::ranges::sort(sample);
  Vector ranks(values.size());
  for (std::size_t place = 0; place < values.size(); ++place) {
    const auto [first, end] = std::equal_range(sample.begin(), sample.end(), values[place]);
    ranks[place] = static_cast<double>((first - sample.begin()) + (end - sample.begin()));
  }
  return ranks;
}

double variance_of(const Vector& values) {
  return (values.array() - values.mean()).square().mean();
}

Vector differences(const Vector& values, Eigen::Index lag) {
  return values.tail(values.size() - lag) - values.head(values.size() - lag);
}

// From von Neumann's ratio: near 0 for shuffled values and near 1 for smooth ones.
double neighbour_correlation(const Vector& ranks) {
  return 1 - differences(ranks, 1).array().square().mean() / (2 * variance_of(ranks));
}

// Over four rows, a random walk's differences have four times the variance that they have over one. Noise around a
// trend, which is what sorting by a related column leaves, has the same variance over both.
bool is_random_walk(const Vector& ranks) {
  return variance_of(differences(ranks, 4)) > 2 * variance_of(differences(ranks, 1));
}

// The values without gaps and immediate repeats, so that a setting that is held for many rows does not look smooth.
Values without_repeats(ValueSpan column) {
  Values values;
  for (const double value : column) {
    if (!std::isnan(value) && (values.empty() || value != values.back())) values.push_back(value);
  }
  return values;
}

// Whether at least 90% of the steps go in the same direction, as in a sorted column or long sweeps.
bool runs_one_way(const Values& values) {
  if (values.size() < 3) return false;
  std::size_t rises = 0;
  for (std::size_t place = 1; place < values.size(); ++place) rises += values[place] > values[place - 1] ? 1 : 0;
  const std::size_t steps = values.size() - 1;
  return 10 * std::max(rises, steps - rises) >= 9 * steps;
}

// Whether the values are periodic, with at least two whole periods. The Knuth-Morris-Pratt prefix function gives the
// shortest period.
bool cycles(const Values& values) {
  Indices borders(values.size());
  for (std::size_t place = 1; place < values.size(); ++place) {
    std::size_t border = borders[place - 1];
    while (border > 0 && values[place] != values[border]) border = borders[border - 1];
    borders[place] = border + (values[place] == values[border] ? 1 : 0);
  }
  return 2 * borders.back() >= values.size();
}

// A clock advances by nearly the same step in every row, and never starts again.
bool is_clock(ValueSpan column) {
  Values steps(column.size() - 1);
  for (std::size_t place = 0; place < steps.size(); ++place) steps[place] = column[place + 1] - column[place];
  if (std::ranges::any_of(steps, is_nan)) return false;
  const auto middle = steps.begin() + std::ssize(steps) / 2;
  std::ranges::nth_element(steps, middle);
  const double usual = *middle;
  const auto regular =
      std::ranges::count_if(steps, [&](double step) { return std::abs(step - usual) < 0.1 * std::abs(usual); });
  return 10 * regular >= 9 * std::ssize(steps) && 2 * (column.back() - column.front()) / usual >= column.size();
}

// What shuffled values stay below, at three standard errors.
double chance_correlation(Eigen::Index count) {
  return 3 / std::sqrt(count);
}

// Whether the category comes in long runs, and the ranks look shuffled within them. Sorting by it leaves that.
bool is_shuffled_within(const Vector& category, Vector ranks) {
  constexpr Eigen::Index shortest_mean_run = 10;
  Eigen::Index runs = 0;
  for (Eigen::Index first = 0, end = 1; first < ranks.size(); first = end++, ++runs) {
    while (end < ranks.size() && category[end] == category[first]) ++end;
    ranks.segment(first, end - first).array() -= ranks.segment(first, end - first).mean();
  }
  return runs * shortest_mean_run <= ranks.size() &&
         !(neighbour_correlation(ranks) >= chance_correlation(ranks.size()));
}

}  // namespace

bool rows_drift(const Matrix& x, const Matrix& categories, const Vector& y) {
  const ValueSpan target(y.data(), y.size());
  if (target.size() < fewest_values) return false;
  const Vector target_ranks = ranks_of(target);
  const double of_target = neighbour_correlation(target_ranks);
  if (!(of_target >= std::max(noisy_target, chance_correlation(y.size())))) return false;
  for (const auto category : categories.colwise()) {
    if (is_shuffled_within(category, target_ranks)) return false;
  }

  std::vector<ValueSpan> features;
  features.reserve(x.cols());
  for (const auto column : x.colwise()) features.emplace_back(column.data(), column.size());
  // Sorting by one column makes every related column look smooth, so a sorted table has to show more.
  const bool sorted = runs_one_way(without_repeats(target)) || std::ranges::any_of(features, [](ValueSpan column) {
                        return runs_one_way(without_repeats(column)) && !is_clock(column);
                      });
  const double needed = of_target >= smooth_target && !sorted ? smooth_feature : very_smooth_feature;
  return std::ranges::any_of(features, [&](ValueSpan column) {
    const Values values = without_repeats(column);
    if (values.size() < fewest_values || runs_one_way(values) || cycles(values)) return false;
    const Vector ranks = ranks_of(values);
    return neighbour_correlation(ranks) >= needed && (!sorted || is_random_walk(ranks));
  });
}

}  // namespace flockfit::data
