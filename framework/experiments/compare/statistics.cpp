#include "experiments/compare/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

namespace flockfit::experiments {
namespace {

struct Ranks {
  explicit Ranks(std::span<const double> values) : of(values.size()) {
    const std::vector<std::size_t> order = rising_order(values);
    for (std::size_t first = 0, end = 1; first < order.size(); first = end++) {
      while (end < order.size() && values[order[end]] == values[order[first]]) ++end;
      for (std::size_t k = first; k < end; ++k) of[order[k]] = static_cast<double>(first + end + 1) / 2;
      const auto tied = static_cast<double>(end - first);
      ties += tied * tied * tied - tied;
    }
  }

  std::vector<double> of;
  /// The sum of t^3 - t over the groups of t equal values.
  double ties = 0;
};

/// The exact null probability that the signed-rank statistic is at most `most`. Tied ranks can end in a half, so sums
/// are counted in halves.
double signed_rank_tail(const std::vector<double>& ranks, double most) {
  std::vector<double> ways(static_cast<std::size_t>(2 * most) + 1);
  ways[0] = 1;
  for (const double rank : ranks) {
    const auto halves = static_cast<std::size_t>(2 * rank);
    for (std::size_t sum = ways.size() - 1; sum >= halves; --sum) ways[sum] += ways[sum - halves];
  }
  return std::ldexp(std::accumulate(ways.begin(), ways.end(), 0.0), -static_cast<int>(ranks.size()));
}

double sorted_quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const double below = sorted[static_cast<std::size_t>(position)];
  const double above = sorted[static_cast<std::size_t>(std::ceil(position))];
  return std::isinf(above) ? above : std::lerp(below, above, position - std::floor(position));
}

/// The exact null probability that `taken` of the ranks 1 to `count` add up to at most `most`.
double rank_sum_tail(std::size_t count, std::size_t taken, std::size_t most) {
  std::vector ways(taken + 1, std::vector<double>(count * (count + 1) / 2 + 1));
  ways[0][0] = 1;
  for (std::size_t rank = 1; rank <= count; ++rank) {
    for (std::size_t size = taken; size > 0; --size) {
      for (std::size_t sum = rank; sum < ways[size].size(); ++sum) ways[size][sum] += ways[size - 1][sum - rank];
    }
  }
  const std::vector<double>& sums = ways[taken];
  return std::accumulate(sums.begin(), sums.begin() + most + 1, 0.0) / std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace

std::vector<std::size_t> rising_order(std::span<const double> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return values[i]; });
  return order;
}

double normal_p(double z) {
  return std::erfc(std::abs(z) / std::numbers::sqrt2);
}

double range_quantile(std::size_t count, double probability) {
  const auto n = static_cast<double>(count);
  const auto below = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
  // Integrates over the highest value, z, the chance that all others lie within `range` below it.
  const auto chance_within = [&](double range) {
    constexpr double step = 0.1;
    double sum = 0;
    for (int node = -80; node <= 80; ++node) {
      const double z = node * step;
      sum += std::exp(-z * z / 2) * std::pow(below(z) - below(z - range), n - 1);
    }
    return n * sum * step / std::sqrt(2 * std::numbers::pi);
  };
  double range = 0;
  for (int halvings = 0; halvings < 40; ++halvings) {
    const double higher = range + std::ldexp(8.0, -halvings);
    if (chance_within(higher) < probability) range = higher;
  }
  return range;
}

RankSum rank_sum(std::span<const double> first, std::span<const double> second) {
  constexpr std::size_t most_exact = 8;
  std::vector<double> all(first.begin(), first.end());
  all.insert(all.end(), second.begin(), second.end());
  const Ranks ranks(all);
  const auto m = static_cast<double>(first.size());
  const auto n = static_cast<double>(second.size());
  const double least_sum = m * (m + 1) / 2;
  const double higher = std::accumulate(ranks.of.begin(), ranks.of.begin() + std::ssize(first), -least_sum);
  const double fewer = std::min(higher, m * n - higher);
  RankSum test{.chance_lower = 1 - higher / (m * n)};
  if (ranks.ties == 0 && std::max(first.size(), second.size()) <= most_exact) {
    test.p = std::min(1.0, 2 * rank_sum_tail(all.size(), first.size(), static_cast<std::size_t>(least_sum + fewer)));
  } else if (const double gap = m * n / 2 - fewer - 0.5; gap > 0) {
    test.p = normal_p(gap / std::sqrt(m * n / 12 * (m + n + 1 - ranks.ties / ((m + n) * (m + n - 1)))));
  }
  return test;
}

Spread spread_of(std::vector<double> values) {
  std::ranges::sort(values);
  const auto n = static_cast<double>(values.size());
  // Measured from the lowest and in units of the range, so that equal values have no spread at all, and the squares
  // of tiny or huge ones stay finite.
  const double range = values.back() - values.front();
  const auto scaled = [&](double value) { return range == 0 ? 0 : (value - values.front()) / range; };
  double mean = 0;
  for (const double value : values) mean += scaled(value) / n;
  double squares = 0;
  for (const double value : values) squares += (scaled(value) - mean) * (scaled(value) - mean);
  return {.mean = std::isfinite(range) ? values.front() + mean * range : values.back(),
          .deviation = range * std::sqrt(squares / (n - 1)),
          .best = values.front(),
          .lower_quartile = sorted_quantile(values, 0.25),
          .median = sorted_quantile(values, 0.5),
          .upper_quartile = sorted_quantile(values, 0.75),
          .worst = values.back()};
}

double paired_t_p(std::span<const double> differences) {
  const Spread spread = spread_of({differences.begin(), differences.end()});
  if (std::isnan(spread.deviation)) return spread.deviation;
  if (spread.deviation == 0) return spread.mean == 0 ? 1 : 0;
  const auto n = static_cast<double>(differences.size());
  const double t = std::abs(spread.mean) / spread.deviation * std::sqrt(n);
  return 2 * cdf(complement(boost::math::students_t(n - 1), t));
}

SignedRanks wilcoxon(std::span<const double> differences) {
  constexpr std::size_t most_exact = 500;
  std::vector<double> nonzero(differences.begin(), differences.end());
  std::erase(nonzero, 0.0);
  if (nonzero.empty()) return {};
  std::vector<double> sizes(nonzero.size());
  std::ranges::transform(nonzero, sizes.begin(), [](double difference) { return std::abs(difference); });
  const Ranks ranks(sizes);

  const auto n = static_cast<double>(nonzero.size());
  const double total = n * (n + 1) / 2;
  double positive = 0;
  for (std::size_t i = 0; i < nonzero.size(); ++i) positive += nonzero[i] > 0 ? ranks.of[i] : 0;
  const double smaller = std::min(positive, total - positive);
  const bool mostly_negative = positive < total / 2;

  if (nonzero.size() <= most_exact) return {std::min(1.0, 2 * signed_rank_tail(ranks.of, smaller)), mostly_negative};
  const double deviation = std::sqrt((n * (n + 1) * (2 * n + 1) - ranks.ties / 2) / 24);
  return {normal_p((smaller - total / 2) / deviation), mostly_negative};
}

std::vector<double> without_rounding_noise(std::vector<double> scores, double floor) {
  const std::vector<std::size_t> order = rising_order(scores);
  for (std::size_t k = 1; k < order.size(); ++k) {
    const double below = scores[order[k - 1]];
    if (scores[order[k]] - below <= floor + 1e-11 * std::abs(below)) scores[order[k]] = below;
  }
  return scores;
}

std::vector<double> holm_adjusted(std::span<const double> p_values) {
  std::vector<double> adjusted(p_values.size());
  auto left = static_cast<double>(p_values.size());
  double highest = 0;
  for (const std::size_t index : rising_order(p_values)) {
    adjusted[index] = highest = std::clamp(left-- * p_values[index], highest, 1.0);
  }
  return adjusted;
}

Ranking rank_within(const std::vector<std::vector<double>>& blocks) {
  const auto n = static_cast<double>(blocks.size());
  const auto k = static_cast<double>(blocks.front().size());
  Ranking ranking{.mean_ranks = std::vector<double>(blocks.front().size())};
  double ties = 0;
  for (const auto& block : blocks) {
    const Ranks ranks(block);
    std::ranges::transform(ranking.mean_ranks, ranks.of, ranking.mean_ranks.begin(), std::plus{});
    ties += ranks.ties;
  }
  double squares = 0;
  for (double& rank : ranking.mean_ranks) {
    rank /= n;
    squares += (rank - (k + 1) / 2) * (rank - (k + 1) / 2);
  }
  if (k < 3 || n < 2) return ranking;

  const double untied = 1 - ties / (n * k * (k * k - 1));
  const double statistic = untied > 0 ? 12 * n * squares / (k * (k + 1) * untied) : 0;
  ranking.friedman_p = cdf(complement(boost::math::chi_squared(k - 1), statistic));
  return ranking;
}

}  // namespace flockfit::experiments
