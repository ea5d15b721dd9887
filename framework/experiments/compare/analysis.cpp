#include "experiments/compare/analysis.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "experiments/compare/front_score.hpp"
#include "experiments/compare/statistics.hpp"

namespace flockfit::experiments {
namespace {

using AttemptsByRepeat = std::vector<std::vector<Attempt>>;

constexpr double near_share = 0.001;
constexpr double stable_share = 0.05;
constexpr double significance = 0.05;

std::vector<std::size_t> checkpoints_up_to(std::size_t evaluations) {
  const std::size_t count = std::min<std::size_t>(evaluations, 100);
  std::vector<std::size_t> checkpoints(count);
  for (std::size_t k = 0; k < count; ++k) checkpoints[k] = (k + 1) * evaluations / count;
  return checkpoints;
}

double best_after(const Attempt& attempt, std::size_t evaluations) {
  const auto later = std::ranges::upper_bound(attempt.advances, evaluations, {}, &Advance::evaluation);
  return later == attempt.advances.begin() ? std::numeric_limits<double>::infinity() : later[-1].values.front();
}

template <class Figure>
Spread spread_over(const std::vector<Repeat>& repeats, Figure figure) {
  std::vector<double> values(repeats.size());
  std::ranges::transform(repeats, values.begin(), figure);
  return spread_of(std::move(values));
}

std::optional<model::Errors> mean_test_errors(const std::vector<Repeat>& repeats) {
  std::vector<model::Errors> errors;
  for (const Repeat& repeat : repeats) {
    if (!repeat.test) return std::nullopt;
    errors.push_back(*repeat.test);
  }
  return model::mean_errors(errors);
}

void summarize(Comparison& comparison, std::size_t index, const AttemptsByRepeat& rounds, double best, double floor) {
  const double near_enough = best + std::max(near_share * std::abs(best), floor);
  Contender& contender = comparison.contenders[index];
  std::vector<double> needed;
  for (const auto& round : rounds) {
    const auto& advances = round[index].advances;
    Repeat& repeat = contender.repeats.emplace_back(round[index].repeat);
    const auto near = std::ranges::find_if(advances, [&](const Advance& a) { return a.values.front() <= near_enough; });
    if (near == advances.end()) continue;
    repeat.reached_after = near->evaluation;
    needed.push_back(static_cast<double>(near->evaluation));
  }
  contender.reached = needed.size();
  if (!needed.empty()) contender.reached_after = spread_of(needed).median;
  contender.score = spread_over(contender.repeats, &Repeat::score);
  contender.seconds = spread_over(contender.repeats, &Repeat::seconds).mean;
  contender.test = mean_test_errors(contender.repeats);
  contender.stable =
      contender.score.deviation <= floor || contender.score.deviation < stable_share * std::abs(contender.score.mean);

  for (const std::size_t checkpoint : comparison.checkpoints) {
    std::vector<double> so_far(rounds.size());
    std::ranges::transform(rounds, so_far.begin(),
                           [&](const auto& round) { return best_after(round[index], checkpoint); });
    contender.convergence.push_back(spread_of(std::move(so_far)));
  }
}

/// A function of ordinary size is computed to about 1e-14. One whose first values are all small has a finer floor.
double floor_from_first_scores(const std::vector<Attempt*>& attempts) {
  std::vector<double> sizes(attempts.size());
  std::ranges::transform(attempts, sizes.begin(),
                         [](const Attempt* attempt) { return std::abs(attempt->advances.front().values.front()); });
  return 1e-12 * std::min(1.0, spread_of(std::move(sizes)).median);
}

std::vector<PairTest> test_pairs(const std::vector<std::vector<double>>& scores) {
  std::vector<PairTest> pairs;
  std::vector<double> p_values;
  std::vector<std::size_t> favoured;
  for (std::size_t a = 0; a < scores.front().size(); ++a) {
    for (std::size_t b = a + 1; b < scores.front().size(); ++b) {
      PairTest& pair = pairs.emplace_back(PairTest{a, b});
      std::vector<double> differences;
      for (const auto& round : scores) {
        differences.push_back(round[a] - round[b]);
        pair.wins += round[a] < round[b] ? 1 : 0;
        pair.losses += round[a] > round[b] ? 1 : 0;
      }
      const SignedRanks ranks = wilcoxon(differences);
      pair.t_p = paired_t_p(differences);
      pair.wilcoxon_p = p_values.emplace_back(ranks.p);
      favoured.push_back(ranks.mostly_negative ? a : b);
    }
  }
  const std::vector<double> adjusted = holm_adjusted(p_values);
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    pairs[k].holm_p = adjusted[k];
    if (adjusted[k] < significance) pairs[k].winner = favoured[k];
  }
  return pairs;
}

}  // namespace

void analyse(Comparison& comparison, AttemptsByRepeat rounds, std::optional<double> noise_floor) {
  std::vector<Attempt*> attempts;
  for (auto& round : rounds) {
    for (Attempt& attempt : round) {
      attempts.push_back(&attempt);
      comparison.evaluations = std::max(comparison.evaluations, attempt.repeat.evaluations);
    }
  }
  comparison.checkpoints = checkpoints_up_to(comparison.evaluations);
  if (attempts.front()->advances.front().values.size() > 1) {
    comparison.objective = "1 - hypervolume";
    score_fronts(attempts, comparison.checkpoints);
    noise_floor.reset();
  }
  const double floor = noise_floor.value_or(floor_from_first_scores(attempts));

  std::vector<std::vector<double>> scores(rounds.size());
  double best = std::numeric_limits<double>::infinity();
  for (std::size_t r = 0; r < rounds.size(); ++r) {
    for (const Attempt& attempt : rounds[r]) best = std::min(best, scores[r].emplace_back(attempt.repeat.score));
    scores[r] = without_rounding_noise(std::move(scores[r]), floor);
  }
  const Ranking ranking = rank_within(scores);
  comparison.friedman_p = ranking.friedman_p;
  for (std::size_t index = 0; index < comparison.contenders.size(); ++index) {
    summarize(comparison, index, rounds, best, floor);
    comparison.contenders[index].mean_rank = ranking.mean_ranks[index];
  }
  if (rounds.size() > 1) comparison.pairs = test_pairs(scores);
}

}  // namespace flockfit::experiments
