// Equation numbers are the paper's.
#include <algorithm>
#include <cmath>
#include <flockfit/differential.hpp>
#include <flockfit/heavy_tails.hpp>
#include <flockfit/optimizer.hpp>
#include <flockfit/population.hpp>
#include <vector>

using namespace flockfit::sdk;

namespace {

struct Parameters {
  double CR = 0.5;
  double F = 0.5;
};

/// The means of successful parameters in the last few generations.
class History {
 public:
  explicit History(std::size_t size) : M(size) {}

  Parameters draw(Random& random) const {
    const Parameters& mean = M[random.below(M.size())];
    const double CR = mean.CR == terminal ? 0 : std::clamp(mean.CR + 0.1 * random.normal(), 0.0, 1.0);  // (1)
    double F = 0;
    while (F <= 0) F = mean.F + 0.1 * cauchy(random);  // (2)
    return {CR, std::min(F, 1.0)};
  }

  /// Algorithm 1, with the means of (7) to (9).
  void update(const Successes& S_CR, const Successes& S_F) {
    const auto CR = S_CR.lehmer_mean();
    const auto F = S_F.lehmer_mean();
    if (!CR || !F) return;
    M[k] = {M[k].CR == terminal ? terminal : *CR, *F};
    k = (k + 1) % M.size();
  }

 private:
  /// Once only CR = 0 has succeeded, an entry keeps that for good.
  static constexpr double terminal = 0;

  std::vector<Parameters> M;
  std::size_t k = 0;
};

std::size_t rounded(double count) {
  return static_cast<std::size_t>(std::lround(count));
}

Loop l_shade(Search& search) {
  const double p = search.options.real("p");
  const double archive_rate = search.options.real("archive");
  const LinearReduction size(search, search.options.count("population"), 18);
  History history(search.options.count("memory"));
  ParentArchive archive;
  Random& random = search.random;
  const Box& box = search.box;

  Population population = search.first_population(size.first());
  co_await search.score(population);

  Population trials;
  std::vector<Parameters> used(population.size());
  for (;;) {
    const std::size_t N = population.size();
    const std::vector<std::size_t> order = ranking(population);
    const std::size_t elite = std::max<std::size_t>(2, rounded(p * static_cast<double>(N)));
    trials.resize(N);
    for (std::size_t i = 0; i < N; ++i) {
      used[i] = history.draw(random);
      const Point& x = population[i].x;
      const Point& x_pbest = population[order[random.below(elite)]].x;
      const std::size_t r1 = random.other_than({i}, N);
      const std::size_t r2 = random.other_than({i, r1}, N + archive.size());
      const Point& x_r1 = population[r1].x;
      const Point& x_r2 = r2 < N ? population[r2].x : archive[r2 - N];
      const double F = used[i].F;
      binomial_crossover(trials[i].x, x, used[i].CR, random, [&](std::size_t j) {   // (5)
        const double v = x[j] + F * (x_pbest[j] - x[j]) + F * (x_r1[j] - x_r2[j]);  // (3)
        const double inside = std::clamp(v, box.lower[j], box.upper[j]);
        return v == inside ? v : (inside + x[j]) / 2;  // (4)
      });
    }
    co_await search.score(trials);

    Successes S_CR;
    Successes S_F;
    for (std::size_t i = 0; i < N; ++i) {
      if (better(trials[i], population[i])) {
        archive.add(population[i].x);
        S_CR.add(used[i].CR, population[i].score - trials[i].score);
        S_F.add(used[i].F, population[i].score - trials[i].score);
      }
      if (trials[i].score <= population[i].score) population[i] = trials[i];  // (6)
    }
    history.update(S_CR, S_F);
    drop_worst(population, rounded(size.at(search.progress())));  // (10)
    archive.trim(rounded(archive_rate * static_cast<double>(population.size())), random);
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<l_shade, Abilities{.starts = true}>({
    .name = "lshade",
    .summary = "L-SHADE: differential evolution that learns F and CR from its successes, in a shrinking population\n"
               "A coordinate outside the box goes halfway from its parent to the bound, whatever boundary says.\n"
               "An improvement on a failed parent does not enter the memory.",
    .citation = "Tanabe and Fukunaga (2014), Improving the Search Performance of SHADE Using Linear Population Size "
                "Reduction, IEEE CEC",
    .options = {integer("population", 0, {0, 1e5}, "Members at the start, at least 4; 0 means 18 for each dimension"),
                real("p", 0.11, {0, 1}, "The share of the population that the others move towards"),
                real("archive", 2.6, {0, 10}, "The archive's size, as a multiple of the population's"),
                integer("memory", 6, {1, 1000}, "H, the generations whose successful F and CR are remembered")},
}))
