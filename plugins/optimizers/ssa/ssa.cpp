// Equation numbers are the paper's. Where the authors' code differs from it, this follows the code: each sparrow
// remembers its best point, and moves from there.
#include <algorithm>
#include <cmath>
#include <flockfit/optimizer.hpp>
#include <flockfit/population.hpp>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

using namespace flockfit::sdk;

namespace {

/// A producer of rank i (3) searches widely while it is safe, and flees otherwise.
void produce(Point& next, const Point& x, double i, bool safe, double T, Random& random) {
  const double factor = safe ? std::exp(-i / ((1 - random.uniform()) * T)) : 1;
  const double Q = safe ? 0 : random.normal();
  for (std::size_t j = 0; j < x.size(); ++j) next[j] = x[j] * factor + Q;
}

/// A scrounger of rank i in the worse half (4) is starving, and flies elsewhere.
void starve(Point& next, const Point& x, double i, const Point& worst, Random& random) {
  const double Q = random.normal();
  for (std::size_t j = 0; j < x.size(); ++j) next[j] = Q * std::exp((worst[j] - x[j]) / (i * i));
}

/// Any other scrounger (4) feeds beside the leader. For a row A of random signs, the paper's A+ is A' / dimensions.
void follow(Point& next, const Point& x, const Point& leader, Random& random) {
  double step = 0;
  for (std::size_t j = 0; j < x.size(); ++j) step += (random.chance(0.5) ? -1 : 1) * std::abs(x[j] - leader[j]);
  for (std::size_t j = 0; j < x.size(); ++j) next[j] = leader[j] + step / static_cast<double>(x.size());
}

/// A sparrow that senses danger (5) flies to the best one. The best one itself steps aside.
Point scout(const Candidate& sparrow, const Candidate& best, const Candidate& worst, Random& random) {
  Point x = sparrow.x;
  if (better(best, sparrow)) {
    for (std::size_t j = 0; j < x.size(); ++j) x[j] = best.x[j] + random.normal() * std::abs(x[j] - best.x[j]);
    return x;
  }
  // Two failures have no difference, and count as equal.
  const double gap = better(sparrow, worst) ? sparrow.score - worst.score : 0;
  const double divisor = gap + 1e-50 == 0 ? gap : gap + 1e-50;
  const double K = random.uniform(-1, 1);
  for (std::size_t j = 0; j < x.size(); ++j) x[j] += K * std::abs(x[j] - worst.x[j]) / divisor;
  return x;
}

Loop sparrows(Search& search) {
  const double ST = search.options.real("safety");
  const std::size_t n = search.options.count("population");
  const std::size_t producers = std::max(1L, std::lround(search.options.real("producers") * static_cast<double>(n)));
  Population scouts(std::min(n, search.options.count("scouts")));
  const double T = search.generations(n + scouts.size());
  Random& random = search.random;

  Population memory = search.first_population(n);
  co_await search.score(memory);

  Population flock = memory;
  std::vector<std::size_t> lots(n);
  for (;;) {
    // Both are put in the order of the remembered scores, so that sparrow i has the rank i + 1.
    Population ranked_memory;
    Population ranked_flock;
    for (const std::size_t i : ranking(memory)) {
      ranked_memory.push_back(std::move(memory[i]));
      ranked_flock.push_back(std::move(flock[i]));
    }
    memory = std::move(ranked_memory);
    flock = std::move(ranked_flock);
    const Candidate worst{flock.back().x, memory.back().score};

    const bool safe = random.chance(ST);
    for (std::size_t i = 0; i < producers; ++i) {
      produce(flock[i].x, memory[i].x, static_cast<double>(i + 1), safe, T, random);
    }
    co_await search.score_phase(std::span(flock).first(producers));

    const Point leader = best_of(flock).x;
    for (std::size_t i = producers; i < n; ++i) {
      if (2 * (i + 1) > n) {
        starve(flock[i].x, memory[i].x, static_cast<double>(i + 1), worst.x, random);
      } else {
        follow(flock[i].x, memory[i].x, leader, random);
      }
    }
    co_await search.score_phase(std::span(flock).subspan(producers));

    std::iota(lots.begin(), lots.end(), 0);
    for (std::size_t k = 0; k < scouts.size(); ++k) {
      std::swap(lots[k], lots[k + random.below(n - k)]);
      scouts[k].x = scout(memory[lots[k]], memory.front(), worst, random);
    }
    co_await search.score(scouts);
    for (std::size_t k = 0; k < scouts.size(); ++k) flock[lots[k]] = scouts[k];
    keep_better(memory, flock);
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<sparrows, Abilities{.starts = true}>({
    .name = "ssa",
    .summary = "Sparrow search: producers search, scroungers follow them, and scouts fly to the best point\n"
               "It follows the authors' code, which departs from their paper:\n"
               "- Each sparrow moves from its own best point, and one draw sets off the alarm for all.\n"
               "- 20 sparrows scout, and a scout's move replaces its earlier move in that generation.",
    .citation = "Xue and Shen (2020), Sparrow Search Algorithm, Systems Science and Control Engineering 8",
    .options = {integer("population", 30, {2, 1e5}, "Sparrows in the flock"),
                real("producers", 0.2, {0, 1}, "The share of the flock that produces"),
                integer("scouts", 20, {1, 1e5},
                        "Sparrows that sense danger in each generation, at most the whole flock"),
                real("safety", 0.8, {0, 1}, "ST, the chance of a generation without an alarm")},
}))
