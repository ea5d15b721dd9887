#include "experiments/compare/standings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "experiments/compare/statistics.hpp"

namespace flockfit::experiments {

std::vector<std::size_t> Standings::order() const {
  std::vector<double> ranks(entries.size());
  std::ranges::transform(entries, ranks.begin(), &Entry::mean_rank);
  return rising_order(ranks);
}

Standings standings_over(std::span<const Comparison> cases) {
  const std::size_t count = cases.front().contenders.size();
  Standings standings{std::vector<Standings::Entry>(count)};
  std::vector<std::vector<double>> blocks;
  for (const Comparison& comparison : cases) {
    std::vector<double>& ranks = blocks.emplace_back();
    for (const Contender& contender : comparison.contenders) {
      Standings::Entry& entry = standings.entries[ranks.size()];
      const char sign = contender.against_control.value_or(ControlTest{}).sign;
      ++(sign == '+' ? entry.wins : sign == '-' ? entry.losses : entry.ties);
      ranks.push_back(contender.rank_of_mean);
    }
  }
  const Ranking ranking = rank_within(blocks);
  standings.friedman_p = ranking.friedman_p;
  for (std::size_t k = 0; k < count; ++k) standings.entries[k].mean_rank = ranking.mean_ranks[k];
  if (count == 1) return standings;

  const double standard_error =
      std::sqrt(static_cast<double>(count * (count + 1)) / static_cast<double>(6 * cases.size()));
  standings.critical_difference = range_quantile(count, 1 - significance) / std::numbers::sqrt2 * standard_error;
  const std::size_t control = cases.front().protocol.control;
  std::vector<double> p_values;
  for (std::size_t k = 0; k < count; ++k) {
    if (k != control)
      p_values.push_back(normal_p((ranking.mean_ranks[k] - ranking.mean_ranks[control]) / standard_error));
  }
  const std::vector<double> adjusted = holm_adjusted(p_values);
  for (std::size_t k = 0; k < adjusted.size(); ++k) standings.entries[k < control ? k : k + 1].holm_p = adjusted[k];
  return standings;
}

}  // namespace flockfit::experiments
