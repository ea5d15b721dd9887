#include "model/effects/importance.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "model/effects/combinations.hpp"

namespace flockfit::model {
namespace {

/// Each probe costs time in proportion to the columns, so a wider table gets a bounded number of probes.
constexpr std::size_t most_single_probes = 128;

/// All probes together make about as many predictions as the table has rows, which is a small part of a fit.
std::size_t rows_to_probe(const Probe& probe) {
  const std::size_t predictions = std::max<std::size_t>(probe.sample.size(), 1000);
  return std::clamp<std::size_t>(predictions / probe.features(), 16, 960);
}

/// How much of the target each feature's columns explain by straight lines, up to a common factor.
std::vector<double> linear_effects(const Probe& probe) {
  const Matrix y = probe.sample.y.rowwise() - probe.sample.y.colwise().mean();
  std::vector<double> effects(probe.features());
  for (std::size_t k = 0; k < effects.size(); ++k) {
    for (std::size_t j = probe.ends[k]; j < probe.ends[k + 1]; ++j) {
      const auto column = probe.sample.x.col(j).array();
      const double mean = column.isNaN().select(0, column).sum() / static_cast<double>((!column.isNaN()).count());
      const Vector centred = column.isNaN().select(0, column - mean);
      const double effect = (y.transpose() * centred).squaredNorm() / centred.squaredNorm();
      if (std::isfinite(effect)) effects[k] += effect;
    }
  }
  return effects;
}

double sum_over(const Indices& features, const std::vector<double>& values) {
  return std::accumulate(features.begin(), features.end(), 0.0,
                         [&](double sum, std::size_t k) { return sum + values[k]; });
}

/// Group testing. Features are ranked by their linear effects, and probed in groups that grow down the ranking. A group
/// with a large effect is halved and probed again. Any other group's effect is shared among its features in
/// proportion to their linear effects.
std::vector<double> effects_by_groups(const Probe& probe, const Exchanges& exchanges) {
  constexpr double large_share = 1.0 / 8;
  const bool is_wide = probe.features() > most_single_probes;
  const std::size_t singles = is_wide ? 24 : most_single_probes;
  const std::vector<double> linear = is_wide ? linear_effects(probe) : std::vector<double>(probe.features());
  Indices order = data::positions(0, linear.size());
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t k) { return linear[k]; });
  std::vector<Indices> groups;
  for (std::size_t first = 0; first < order.size(); first += groups.back().size()) {
    const std::size_t size = std::min(first < singles ? 1 : first / 4, order.size() - first);
    groups.emplace_back(order.begin() + first, order.begin() + first + size);
  }
  std::vector<double> effects(linear.size());
  while (!groups.empty()) {
    const std::vector<Matrix> changes = exchanges.changes(groups, true);
    for (std::size_t g = 0; g < groups.size(); ++g) {
      const double effect = changes[g].squaredNorm();
      const double sum = sum_over(groups[g], linear);
      for (const std::size_t k : groups[g]) {
        effects[k] = effect * (sum > 0 ? linear[k] / sum : 1 / static_cast<double>(groups[g].size()));
      }
    }
    const double large = large_share * std::accumulate(effects.begin(), effects.end(), 0.0);
    for (const Indices& group : std::exchange(groups, {})) {
      if (group.size() == 1 || !(sum_over(group, effects) > large)) continue;
      const auto middle = group.begin() + std::ssize(group) / 2;
      groups.insert(groups.end(), {Indices(group.begin(), middle), Indices(middle, group.end())});
    }
  }
  return effects;
}

/// A perturbed row leaves the data if its features are related nonlinearly, or occur only in fixed combinations, and
/// its prediction then exaggerates their effects. So the effects of all tied and combined features are rescaled to add
/// up to the effect of copying them together from a real row.
void scale_to_real_rows(const Probe& probe, const Exchanges& exchanges, std::vector<double>& effects) {
  const std::vector<bool> fixed = in_fixed_combinations(probe.sample.x, probe.ends);
  Indices bound = data::positions(0, effects.size());
  std::erase_if(bound, [&](std::size_t k) { return !fixed[k] && !probe.is_tied(k); });
  const double stepped = sum_over(bound, effects);
  if (!(stepped > 0)) return;
  const double factor = exchanges.change_by_copying(bound).squaredNorm() / stepped;
  for (const std::size_t k : bound) effects[k] *= factor;
}

}  // namespace

std::vector<double> importance(const Probe& probe) {
  if (probe.features() == 0) return {};
  const Exchanges exchanges(probe, rows_to_probe(probe));
  std::vector<double> shares = effects_by_groups(probe, exchanges);
  scale_to_real_rows(probe, exchanges, shares);
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share = std::isnormal(total) ? share / total : 0;
  return shares;
}

std::optional<Interaction> strongest_interaction(const Probe& probe, const Indices& features) {
  std::vector<Indices> groups;
  for (const std::size_t feature : features) groups.push_back({feature});
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t a = 0; a < features.size(); ++a) {
    for (std::size_t b = a + 1; b < features.size(); ++b) {
      if (probe.is_tied(features[a]) && probe.is_tied(features[b])) continue;
      pairs.emplace_back(a, b);
      groups.push_back({features[a], features[b]});
    }
  }
  if (pairs.empty()) return std::nullopt;
  const Exchanges exchanges(probe, std::clamp<std::size_t>(probe.sample.size() / 32, 24, 200));
  const std::vector<Matrix> changes = exchanges.changes(groups, false);
  const double spread = (exchanges.before().rowwise() - exchanges.before().colwise().mean()).squaredNorm();
  std::optional<Interaction> strongest;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto [a, b] = pairs[k];
    // A second difference has four times the variance of the interaction itself (Liu and Owen 2006).
    const double share = (changes[features.size() + k] - changes[a] - changes[b]).squaredNorm() / 4 / spread;
    if (!strongest || share > strongest->share) strongest = {features[a], features[b], share};
  }
  return strongest;
}

}  // namespace flockfit::model
