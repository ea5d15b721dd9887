// Equation numbers are the paper's. As in the authors' code, each beetle remembers its best point, and moves from
// there.
#include <algorithm>
#include <cmath>
#include <flockfit/optimizer.hpp>
#include <flockfit/population.hpp>
#include <numbers>
#include <span>

using namespace flockfit::sdk;

namespace {

/// The area around a point, for spawning (3) or foraging (5). Where a coordinate is negative, Lb is above Ub.
struct Area {
  Area(const Point& centre, double R, const Box& box) {
    for (std::size_t j = 0; j < centre.size(); ++j) {
      Lb.push_back(std::clamp(centre[j] * (1 - R), box.lower[j], box.upper[j]));
      Ub.push_back(std::clamp(centre[j] * (1 + R), box.lower[j], box.upper[j]));
    }
  }

  Point Lb;
  Point Ub;
};

/// At an obstacle, a beetle dances to find a new direction (2). At 90 and 180 degrees it stays.
void dance(Point& next, const Point& x, const Point& before, Random& random) {
  const std::size_t degrees = 1 + random.below(180);
  const double slope = degrees % 90 == 0 ? 0 : std::tan(static_cast<double>(degrees) * std::numbers::pi / 180);
  for (std::size_t j = 0; j < x.size(); ++j) next[j] = x[j] + slope * std::abs(x[j] - before[j]);
}

/// A brood ball is laid in the spawning area (4).
void spawn(Point& next, const Point& x, const Point& local_best, const Area& area, Random& random) {
  for (std::size_t j = 0; j < x.size(); ++j) {
    const double b1 = random.uniform();
    const double b2 = random.uniform();
    const double ball = local_best[j] + b1 * (x[j] - area.Lb[j]) + b2 * (x[j] - area.Ub[j]);
    next[j] = std::min(std::max(ball, area.Lb[j]), area.Ub[j]);
  }
}

/// A small beetle forages (6).
void forage(Point& next, const Point& x, const Area& area, Random& random) {
  const double C1 = random.normal();
  for (std::size_t j = 0; j < x.size(); ++j) {
    next[j] = x[j] + C1 * (x[j] - area.Lb[j]) + random.uniform() * (x[j] - area.Ub[j]);
  }
}

Loop dung_beetles(Search& search) {
  const double k = search.options.real("k");
  const double b = search.options.real("b");
  const double S = search.options.real("s");
  const std::size_t n = search.options.count("population");
  // Of every 30 beetles, 6 roll, 6 are brood balls, 7 are small and 11 steal.
  const auto of_thirty = [n](std::size_t count) { return (count * n + 15) / 30; };
  const std::size_t first_ball = of_thirty(6);
  const std::size_t first_small = of_thirty(12);
  const std::size_t first_thief = of_thirty(19);
  Random& random = search.random;

  Population memory = search.first_population(n);
  co_await search.score(memory);

  Population beetles = memory;
  Population before = memory;
  for (;;) {
    const double R = 1 - search.progress();
    const Point best = search.best().x;
    const Point worst = std::ranges::max_element(beetles, better)->x;

    const bool free_path = random.chance(0.9);
    for (std::size_t i = 0; i < first_ball; ++i) {
      const Point& x = memory[i].x;
      if (free_path) {
        const double alpha = random.chance(0.1) ? -1 : 1;
        for (std::size_t j = 0; j < x.size(); ++j) {
          beetles[i].x[j] = x[j] + alpha * k * before[i].x[j] + b * std::abs(x[j] - worst[j]);  // (1)
        }
      } else {
        dance(beetles[i].x, x, before[i].x, random);
      }
    }
    co_await search.score_phase(std::span(beetles).first(first_ball));

    const Point local_best = best_of(beetles).x;
    const Area spawning(local_best, R, search.box);
    const Area foraging(best, R, search.box);
    for (std::size_t i = first_ball; i < first_small; ++i)
      spawn(beetles[i].x, memory[i].x, local_best, spawning, random);
    for (std::size_t i = first_small; i < first_thief; ++i) forage(beetles[i].x, memory[i].x, foraging, random);
    for (std::size_t i = first_thief; i < n; ++i) {
      const Point& x = memory[i].x;
      for (std::size_t j = 0; j < x.size(); ++j) {
        const double reach = std::abs(x[j] - local_best[j]) + std::abs(x[j] - best[j]);
        beetles[i].x[j] = best[j] + S * random.normal() * reach;  // (7)
      }
    }
    co_await search.score(std::span(beetles).subspan(first_ball));
    before = memory;
    keep_better(memory, beetles);
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<dung_beetles, Abilities{.starts = true}>({
    .name = "dbo",
    .summary = "Dung beetle optimizer: some beetles roll away from the worst point; others breed, forage or steal\n"
               "It follows the authors' code, with these departures:\n"
               "- The code's numbers of each kind (6, 6, 7 and 11 of 30) are scaled to the population.\n"
               "- A dance of 90 or 180 degrees is no move, as the paper says.",
    .citation = "Xue and Shen (2023), Dung Beetle Optimizer, The Journal of Supercomputing 79",
    .options = {integer("population", 30, {4, 1e5}, "Beetles of all four kinds"),
                real("k", 0.1, {0, 1}, "How far a rolling beetle is deflected"),
                real("b", 0.3, {0, 1}, "The weight of its distance from the worst point"),
                real("s", 0.5, {0, 10}, "Length of a thief's step")},
}))
