
#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "data/folds.hpp"
#include "model/training.hpp"

namespace flockfit::model {
namespace {

/// Each probe costs time in proportion to the columns, so a wider table gets a bounded number of probes.
constexpr std::size_t most_single_probes = 512;

/// Chosen so that all probes together take a small fraction of the time of training.
std::size_t rows_to_probe(const Term& term, std::size_t features) {
  const auto centres = static_cast<double>(term.centres.rows());
  const double cost_per_row = static_cast<double>(features) * centres * static_cast<double>(term.centres.cols() + 16);
  return static_cast<std::size_t>(
      std::clamp(std::max(2e7, centres * centres * centres / 50) / cost_per_row, 16.0, 960.0));
}

/// Measures how much predictions change when rows take some features from other rows.
class Prober {
 public:
  /// Feature k has the columns from ends[k] to ends[k + 1] of `x`.
  Prober(Term term, const Matrix& x, Indices ends) : term_(std::move(term)), ends_(std::move(ends)) {
    Matrix donors(x.rows(), x.cols());
    donors << x.bottomRows(1), x.topRows(x.rows() - 1);
    // A small step away from the training rows, whose noise the model may have memorized.
    base_ = term_.inputs(donors.array().isNaN().select(x, x + 1e-3 * (donors - x)));
    donors_ = term_.inputs(donors);
    // Rows are scaled once, here.
    term_.inputs = {.columns = data::Scaling(x.cols())};
    before_ = term_.predict(base_);
  }

  /// The sum of squared changes. In a group, features move with random signs, so that their effects add up on average
  /// even if they are correlated.
  [[nodiscard]] double effect(std::span<const std::size_t> group) const {
    Random random(group.front(), "signs");
    Matrix changed = base_;
    for (const std::size_t feature : group) {
      for (Eigen::Index row = 0; row < changed.rows(); ++row) {
        const bool reflected = group.size() > 1 && random.below(2) == 0;
        for (std::size_t j = ends_[feature]; j < ends_[feature + 1]; ++j) {
          changed(row, j) = reflected ? 2 * base_(row, j) - donors_(row, j) : donors_(row, j);
        }
      }
    }
    return (term_.predict(changed) - before_).squaredNorm();
  }

  /// Each feature's effect, up to a common factor, if the kernel were linear. In many dimensions most nearly are.
  [[nodiscard]] std::vector<double> linear_effects() const {
    const Vector slopes = (term_.centres.transpose() * term_.alpha).rowwise().squaredNorm();
    const Vector by_column = slopes.cwiseProduct((donors_ - base_).colwise().squaredNorm().transpose());
    std::vector<double> effects(ends_.size() - 1);
    for (std::size_t k = 0; k < effects.size(); ++k)
      effects[k] = by_column(Eigen::seq(ends_[k], ends_[k + 1] - 1)).sum();
    return effects;
  }

 private:
  Term term_;
  Indices ends_;
  Matrix base_;
  Matrix donors_;
  Matrix before_;
};

/// Group testing. Features are ranked by their linear effects, and probed in groups that grow down the ranking. A group
/// with a large effect is halved and probed again. The effect of any other is divided by the linear effects.
std::vector<double> effects_by_groups(const Prober& prober) {
  constexpr std::size_t singles = 24;
  constexpr double large_share = 1.0 / 8;
  const std::vector<double> linear = prober.linear_effects();
  Indices order = data::positions(0, linear.size());
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t k) { return linear[k]; });
  std::vector<std::span<const std::size_t>> groups;
  for (std::size_t first = 0; first < order.size(); first += groups.back().size()) {
    groups.emplace_back(&order[first], std::min(first < singles ? 1 : first / 4, order.size() - first));
  }
  std::vector<double> effects(linear.size());
  while (!groups.empty()) {
    parallel_for(groups.size(), [&](std::size_t g) {
      const double effect = prober.effect(groups[g]);
      double sum = 0;
      for (const std::size_t k : groups[g]) sum += linear[k];
      for (const std::size_t k : groups[g]) {
        effects[k] = effect * (sum > 0 ? linear[k] / sum : 1 / static_cast<double>(groups[g].size()));
      }
    });
    const double large = large_share * std::accumulate(effects.begin(), effects.end(), 0.0);
    for (const auto& group : std::exchange(groups, {})) {
      double effect = 0;
      for (const std::size_t k : group) effect += effects[k];
      if (group.size() == 1 || !(effect > large)) continue;
      groups.insert(groups.end(), {group.first(group.size() / 2), group.subspan(group.size() / 2)});
    }
  }
  return effects;
}

}  // namespace

std::vector<double> importance(const Design& design, const Candidate& candidate, const Term& term,
                               const data::Samples& samples, std::uint64_t seed) {
  const Indices kept = candidate.kept_features();
  Indices rows = data::subsample(samples.size(), rows_to_probe(term, kept.size()), seed);
  Random(seed, "importance").shuffle(rows);
  Indices ends(kept.size() + 1);
  for (std::size_t k = 0; k < kept.size(); ++k) ends[k + 1] = ends[k] + design.features[kept[k]].columns();
  const Prober prober(term, kept_columns(design, candidate, samples.x(rows, Eigen::indexing::all)), std::move(ends));
  std::vector<double> shares(kept.size());
  if (kept.size() > most_single_probes) {
    shares = effects_by_groups(prober);
  } else {
    parallel_for(kept.size(), [&](std::size_t k) { shares[k] = prober.effect({&k, 1}); });
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share = std::isnormal(total) ? share / total : 0;
  return shares;
}

}  // namespace flockfit::model
