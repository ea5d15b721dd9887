// This follows the authors' code. It keeps two populations of one size: the newest successful trials, and the top
// points of the whole search. A success joins the newest at once, so trials are scored one at a time.
#include <algorithm>
#include <cmath>
#include <flockfit/differential.hpp>
#include <flockfit/optimizer.hpp>
#include <flockfit/population.hpp>
#include <vector>

using namespace flockfit::sdk;

namespace {

/// A rank from 0 to N - 1, with chances in proportion to exp(-3 rank / N). This inverts their cumulative sum.
std::size_t draw_rank(std::size_t N, Random& random) {
  const double share = -std::log1p(random.uniform() * std::expm1(-3.0)) / 3;
  return std::min(N - 1, static_cast<std::size_t>(share * static_cast<double>(N)));
}

/// The more trials succeeded in the last generation, the longer the steps.
double draw_weight(double success_rate, Random& random) {
  const double mean = 0.4 + 0.25 * std::tanh(5 * success_rate);
  for (;;) {
    const double F = mean + 0.02 * random.normal();
    if (F >= 0 && F <= 1) return F;
  }
}

Loop l_srtde(Search& search) {
  const LinearReduction size(search, search.options.count("population"), 20);
  std::vector<double> M_CR(search.options.count("memory"), 1.0);
  Random& random = search.random;
  const Box& box = search.box;

  Population top = search.first_population(size.first());
  co_await search.score(top);
  std::ranges::stable_sort(top, better);

  Population newest = top;
  Candidate trial;
  double success_rate = 0.5;
  std::size_t oldest = 0;
  std::size_t k = 0;
  for (;;) {
    const std::size_t N = newest.size();
    const std::vector<std::size_t> order = ranking(newest);
    const double elite_share = 0.7 * std::exp(-7 * success_rate);
    const auto elite = std::max<std::size_t>(2, static_cast<std::size_t>(elite_share * static_cast<double>(N)));
    Successes S_CR;
    for (std::size_t i = 0; i < N; ++i) {
      const std::size_t r1 = random.below(N);
      const std::size_t pbest = random.other_than({r1}, elite);
      std::size_t r2 = pbest;
      while (r2 == pbest) r2 = order[draw_rank(N, random)];
      const std::size_t r3 = random.other_than({pbest, r2}, N);
      const double F = draw_weight(success_rate, random);
      const double mean_CR = M_CR[random.below(M_CR.size())];
      const double CR = std::clamp(mean_CR + 0.05 * random.normal(), 0.0, 1.0);

      // The mutation r-new-to-ptop/n/t.
      const Point& x = newest[r1].x;
      const std::size_t crossed = binomial_crossover(trial.x, x, CR, random, [&](std::size_t j) {
        const double v = x[j] + F * (top[pbest].x[j] - x[j]) + F * (newest[r2].x[j] - top[r3].x[j]);
        return v < box.lower[j] || v > box.upper[j] ? random.uniform(box.lower[j], box.upper[j]) : v;
      });
      if (i + 1 < N) {
        co_await search.score_phase(trial);
      } else {
        co_await search.score(trial);
      }

      if (better(newest[r1], trial)) continue;
      S_CR.add(static_cast<double>(crossed) / static_cast<double>(x.size()), newest[r1].score - trial.score);
      top.push_back(trial);
      newest[oldest] = trial;
      oldest = (oldest + 1) % N;
    }

    const std::size_t successes = top.size() - N;
    success_rate = static_cast<double>(successes) / static_cast<double>(N);
    if (successes > 0) {
      M_CR[k] = (M_CR[k] + S_CR.lehmer_mean().value_or(1)) / 2;
      k = (k + 1) % M_CR.size();
    }
    drop_worst(newest, static_cast<std::size_t>(size.at(search.progress())));
    oldest %= newest.size();
    std::ranges::stable_sort(top, better);
    top.resize(newest.size());
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<l_srtde, Abilities{.starts = true}>({
    .name = "lsrtde",
    .summary =
        "L-SRTDE: differential evolution whose steps and greed follow its success rate, in a shrinking population\n"
        "It scores one point at a time. A coordinate outside the box is drawn again, whatever boundary says.\n"
        "It follows the authors' code, with these departures:\n"
        "- The top population chooses among all successes when it shrinks.\n"
        "- Exactly the worst of the newest are removed.\n"
        "- A gain is measured before its parent can be overwritten.",
    .citation = "Stanovov and Semenkin (2024), Success Rate-based Adaptive Differential Evolution L-SRTDE for CEC 2024 "
                "Competition, IEEE CEC",
    .options = {integer("population", 0, {0, 1e5}, "Members at the start, at least 4; 0 means 20 for each dimension"),
                integer("memory", 5, {1, 1000}, "H, the generations whose successful CR is remembered")},
}))
