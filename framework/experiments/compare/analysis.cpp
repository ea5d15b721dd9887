// The figures and statistical tests of a comparison, from its attempts.
#include <algorithm>
#include <cmath>
#include <limits>

#include "base/parallel.hpp"
#include "experiments/compare/compare.hpp"
#include "experiments/compare/statistics.hpp"
#include "search/constraints.hpp"
#include "search/pareto/archive.hpp"

namespace flockfit::experiments {
namespace {

constexpr double near_best_fraction = 0.001;
constexpr double stable_fraction = 0.05;

double best_after(const Attempt& attempt, std::size_t evaluations) {
  const auto later = std::ranges::upper_bound(attempt.improvements, evaluations, {}, &Improvement::evaluation);
  return later == attempt.improvements.begin() ? std::numeric_limits<double>::infinity() : later[-1].values.front();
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

/// Only the feasible repeats count.
void summarize_scores(Contender& contender) {
  std::vector<double> scores;
  for (const Repeat& repeat : contender.repeats) {
    if (repeat.feasible()) scores.push_back(repeat.score);
  }
  contender.feasible = scores.size();
  if (scores.empty()) scores.push_back(std::nan(""));
  contender.score = spread_of(std::move(scores));
}

/// The curve ends at the first checkpoint that some repeat did not reach.
std::vector<Spread> diversity_over(const AttemptsByRepeat& repeats, std::size_t index) {
  for (std::vector<Spread> spreads;;) {
    std::vector<double> values;
    for (const auto& of_repeat : repeats) {
      if (spreads.size() == of_repeat[index].diversity.size()) return spreads;
      values.push_back(of_repeat[index].diversity[spreads.size()]);
    }
    spreads.push_back(spread_of(std::move(values)));
  }
}

/// `bests` has the score that each repeat is measured against.
void summarize(Comparison& comparison, std::size_t index, const AttemptsByRepeat& repeats,
               const std::vector<double>& bests, double floor) {
  Contender& contender = comparison.contenders[index];
  std::vector<double> needed;
  for (const auto& of_repeat : repeats) {
    const double best = bests[contender.repeats.size()];
    const double near_enough = best + std::max(near_best_fraction * std::abs(best), floor);
    const auto& improvements = of_repeat[index].improvements;
    contender.repeats.push_back(of_repeat[index].repeat);
    const auto near =
        std::ranges::find_if(improvements, [&](const Improvement& a) { return a.values.front() <= near_enough; });
    if (near != improvements.end()) needed.push_back(static_cast<double>(near->evaluation));
  }
  contender.reached = needed.size();
  if (!needed.empty()) contender.reached_after = spread_of(needed).median;
  summarize_scores(contender);
  contender.diversity = diversity_over(repeats, index);
  contender.seconds = spread_over(contender.repeats, &Repeat::seconds).mean;
  contender.test = mean_test_errors(contender.repeats);
  if (contender.test) {
    contender.test_deviation =
        spread_over(contender.repeats, [](const Repeat& one) { return one.test->headline(); }).deviation;
  }
  const Spread& score = contender.score;
  contender.stable = contender.feasible == repeats.size() &&
                     (score.deviation <= floor || score.deviation < stable_fraction * std::abs(score.mean));

  for (const std::size_t checkpoint : comparison.checkpoints) {
    std::vector<double> so_far(repeats.size());
    std::ranges::transform(repeats, so_far.begin(),
                           [&](const auto& of_repeat) { return best_after(of_repeat[index], checkpoint); });
    contender.convergence.push_back(spread_of(std::move(so_far)));
  }
}

/// A noise floor of 1e-12, a little above the rounding error of values near 1. It is lower if the first scores are.
double floor_from_first_scores(const std::vector<Attempt*>& attempts) {
  if (attempts.empty()) return 0;
  std::vector<double> sizes(attempts.size());
  std::ranges::transform(attempts, sizes.begin(),
                         [](const Attempt* attempt) { return std::abs(attempt->improvements.front().values.front()); });
  return 1e-12 * std::min(1.0, spread_of(std::move(sizes)).median);
}

using Archive = search::ParetoArchive<std::size_t>;

sdk::Box bounding_box(const std::vector<Attempt*>& attempts) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  sdk::Box box(attempts.front()->improvements.front().values.size(), infinity, -infinity);
  for (const Attempt* attempt : attempts) {
    Archive front;
    for (const Improvement& improvement : attempt->improvements)
      front.offer(improvement.values, improvement.evaluation);
    for (const auto& member : front.values()) {
      for (std::size_t k = 0; k < member.size(); ++k) {
        box.lower[k] = std::min(box.lower[k], member[k]);
        box.upper[k] = std::max(box.upper[k], member[k]);
      }
    }
  }
  // Without a margin, the ends of a front would count for nothing.
  for (std::size_t k = 0; k < box.dimensions(); ++k) box.upper[k] += box.width(k) > 0 ? box.width(k) / 10 : 1;
  return box;
}

/// Gives fronts that have no fixed reference point one score: the share of a box that their front leaves undominated,
/// which is 1 less the normalized hypervolume. The box spans the final fronts of all the attempts and a tenth more.
/// Each attempt's improvements become that score at the checkpoints.
void score_fronts(const std::vector<Attempt*>& attempts, const std::vector<std::size_t>& checkpoints) {
  const sdk::Box box = bounding_box(attempts);
  const double whole = search::hypervolume({box.lower}, box.upper);
  parallel_for(attempts.size(), [&](std::size_t index) {
    Attempt& attempt = *attempts[index];
    std::vector<Improvement> scores;
    Archive front;
    auto next = attempt.improvements.begin();
    for (const std::size_t checkpoint : checkpoints) {
      for (; next != attempt.improvements.end() && next->evaluation <= checkpoint; ++next)
        front.offer(next->values, next->evaluation);
      scores.push_back({checkpoint, {1 - search::hypervolume(front.values(), box.upper) / whole}});
    }
    attempt.repeat.score = scores.back().values.front();
    attempt.improvements = std::move(scores);
  });
}

std::vector<PairTest> test_pairs(const std::vector<std::vector<double>>& scores) {
  std::vector<PairTest> pairs;
  std::vector<double> p_values;
  std::vector<std::size_t> favoured;
  for (std::size_t a = 0; a < scores.front().size(); ++a) {
    for (std::size_t b = a + 1; b < scores.front().size(); ++b) {
      PairTest& pair = pairs.emplace_back(PairTest{a, b});
      std::vector<double> differences;
      for (const auto& of_repeat : scores) {
        differences.push_back(of_repeat[a] - of_repeat[b]);
        pair.wins += of_repeat[a] < of_repeat[b] ? 1 : 0;
        pair.losses += of_repeat[a] > of_repeat[b] ? 1 : 0;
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

ControlTest test_against(const std::vector<std::vector<double>>& scores, std::size_t index, const Protocol& protocol,
                         double floor) {
  std::vector<double> both;
  std::vector<double> differences;
  for (const std::size_t k : {index, protocol.control}) {
    for (const auto& of_repeat : scores) both.push_back(of_repeat[k]);
  }
  differences.reserve(scores.size());
  for (const auto& of_repeat : scores) differences.push_back(of_repeat[index] - of_repeat[protocol.control]);
  both = without_rounding_noise(std::move(both), floor);
  const RankSum unpaired = rank_sum(std::span(both).first(scores.size()), std::span(both).last(scores.size()));
  const SignedRanks test =
      protocol.paired ? wilcoxon(differences) : SignedRanks{unpaired.p, unpaired.chance_lower > 0.5};
  return {test.p, unpaired.chance_lower, test.p >= significance ? '=' : test.mostly_negative ? '+' : '-'};
}

/// The score that stands for an infeasible result in ranks and tests. It is above `worst`, the highest feasible score,
/// and rises with `amount`.
double penalized_score(double worst, double amount) {
  return worst + (1 + std::abs(worst)) * (1 + amount);
}

void rank_means(std::vector<Contender>& contenders, double worst, double floor) {
  std::vector<double> means;
  for (const Contender& contender : contenders) {
    const auto infeasible = static_cast<double>(contender.repeats.size() - contender.feasible);
    const double violation =
        spread_over(contender.repeats, [](const Repeat& one) { return search::violation_of(one.constraints); }).mean;
    means.push_back(infeasible == 0 ? contender.score.mean
                                    : penalized_score(worst, infeasible + violation / (1 + violation)));
  }
  const Ranking ranking = rank_within({without_rounding_noise(means, floor)});
  for (std::size_t k = 0; k < contenders.size(); ++k) contenders[k].rank_of_mean = ranking.mean_ranks[k];
}

void drop_negligible_errors(const std::vector<Attempt*>& attempts, double optimum, double negligible) {
  for (Attempt* attempt : attempts) {
    if (std::abs(attempt->repeat.score - optimum) <= negligible) attempt->repeat.score = optimum;
    for (Improvement& improvement : attempt->improvements) {
      if (std::abs(improvement.values.front() - optimum) <= negligible) improvement.values.front() = optimum;
    }
  }
}

}  // namespace

void analyse(Comparison& comparison, AttemptsByRepeat repeats, std::optional<double> noise_floor) {
  const Protocol& protocol = comparison.protocol;
  std::vector<Attempt*> feasible;
  for (auto& of_repeat : repeats) {
    for (Attempt& attempt : of_repeat) {
      comparison.evaluations = std::max(comparison.evaluations, attempt.repeat.evaluations);
      if (!attempt.improvements.empty()) feasible.push_back(&attempt);
    }
  }
  if (comparison.checkpoints.empty()) comparison.checkpoints = checkpoints_up_to(comparison.evaluations);
  // A limit other than the budget may have ended every search early.
  const auto last = std::ranges::lower_bound(comparison.checkpoints, comparison.evaluations);
  comparison.checkpoints.erase(last, comparison.checkpoints.end());
  comparison.checkpoints.push_back(comparison.evaluations);
  const bool has_fronts = !feasible.empty() && feasible.front()->improvements.front().values.size() > 1;
  if (has_fronts) {
    comparison.objective = "1 - hypervolume";
    score_fronts(feasible, comparison.checkpoints);
  }
  const double own_floor = noise_floor && !has_fronts ? *noise_floor : floor_from_first_scores(feasible);
  const double floor = protocol.negligible.value_or(own_floor);
  if (protocol.negligible && comparison.optimum) drop_negligible_errors(feasible, *comparison.optimum, floor);

  double worst = 0;
  for (const Attempt* attempt : feasible) worst = std::max(worst, attempt->repeat.score);
  std::vector<std::vector<double>> scores(repeats.size());
  std::vector<double> bests;
  for (std::size_t r = 0; r < repeats.size(); ++r) {
    for (const Attempt& attempt : repeats[r]) {
      const double violation = search::violation_of(attempt.repeat.constraints);
      scores[r].push_back(violation > 0 ? penalized_score(worst, violation) : attempt.repeat.score);
    }
    scores[r] = without_rounding_noise(std::move(scores[r]), floor);
    bests.push_back(std::ranges::min(scores[r]));
  }
  // The scores of different splits do not compare, so each of those keeps its own best.
  if (!protocol.redraw || comparison.dimensions > 0) std::ranges::fill(bests, std::ranges::min(bests));

  const Ranking ranking = rank_within(scores);
  comparison.friedman_p = ranking.friedman_p;
  for (std::size_t index = 0; index < comparison.contenders.size(); ++index) {
    summarize(comparison, index, repeats, bests, floor);
    comparison.contenders[index].mean_rank = ranking.mean_ranks[index];
    if (repeats.size() == 1 || index == protocol.control) continue;
    comparison.contenders[index].against_control = test_against(scores, index, protocol, floor);
  }
  rank_means(comparison.contenders, worst, floor);
  if (repeats.size() > 1) comparison.pairs = test_pairs(scores);
}

}  // namespace flockfit::experiments
