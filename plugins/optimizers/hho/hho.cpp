// Equation numbers are the paper's. Where the authors' code differs from it, this follows the code.
#include <cmath>
#include <flockfit/heavy_tails.hpp>
#include <flockfit/optimizer.hpp>
#include <flockfit/population.hpp>
#include <vector>

using namespace flockfit::sdk;

namespace {

/// Exploration (1): perch beside a random hawk, or at a random place in the group's range.
void perch(Point& next, const Point& x, const Population& hawks, const Point& mean, Search& search) {
  const bool beside_hawk = search.random.chance(0.5);
  const double r1 = search.random.uniform();
  const double r2 = search.random.uniform();
  if (beside_hawk) {
    const Point& other = hawks[search.random.below(hawks.size())].x;
    for (std::size_t j = 0; j < x.size(); ++j) next[j] = other[j] - r1 * std::abs(other[j] - 2 * r2 * x[j]);
  } else {
    for (std::size_t j = 0; j < x.size(); ++j) {
      next[j] = search.best().x[j] - mean[j] - r1 * (search.box.lower[j] + r2 * search.box.width(j));
    }
  }
}

/// Exploitation, for the rabbit's energy E. Returns whether the move is a dive, which is kept only if it is better.
bool besiege(Point& next, const Point& x, const Point& mean, double E, Search& search) {
  const Point& rabbit = search.best().x;
  const bool dive = search.random.chance(0.5);
  const bool soft = std::abs(E) >= 0.5;
  const double J = 2 * (1 - search.random.uniform());
  for (std::size_t j = 0; j < x.size(); ++j) {
    if (dive) {
      next[j] = rabbit[j] - E * std::abs(J * rabbit[j] - (soft ? x[j] : mean[j]));  // (7), (12)
    } else if (soft) {
      next[j] = rabbit[j] - x[j] - E * std::abs(J * rabbit[j] - x[j]);  // (4), (5)
    } else {
      next[j] = rabbit[j] - E * std::abs(rabbit[j] - x[j]);  // (6)
    }
  }
  return dive;
}

Loop harris_hawks(Search& search) {
  const LevyFlight levy(1.5);  // (9)
  const double levy_scale = search.options.real("levy_scale");
  Random& random = search.random;

  Population hawks = search.first_population(search.options.count("population"));
  co_await search.score(hawks);

  Population Y = hawks;
  std::vector<bool> dives(hawks.size());
  for (;;) {
    const Point mean = centroid(hawks);  // (2)
    for (std::size_t i = 0; i < hawks.size(); ++i) {
      const double E = 2 * random.uniform(-1, 1) * (1 - search.progress());  // (3)
      if (std::abs(E) >= 1) {
        perch(Y[i].x, hawks[i].x, hawks, mean, search);
        dives[i] = false;
      } else {
        dives[i] = besiege(Y[i].x, hawks[i].x, mean, E, search);
      }
    }
    // This batch ends the generation, because the next one may be empty.
    co_await search.score(Y);

    // A hawk whose dive Y failed tries Z, a Lévy flight from there (8, 13), and stays if that fails too (10, 11).
    Population Z;
    std::vector<std::size_t> divers;
    for (std::size_t i = 0; i < hawks.size(); ++i) {
      if (!dives[i] || better(Y[i], hawks[i])) {
        hawks[i] = Y[i];
        continue;
      }
      divers.push_back(i);
      Z.push_back({Y[i].x});
      for (double& z : Z.back().x) {
        const double S = random.uniform();
        z += S * levy_scale * levy.step(random);
      }
    }
    co_await search.score_phase(Z);
    for (std::size_t k = 0; k < Z.size(); ++k) {
      if (better(Z[k], hawks[divers[k]])) hawks[divers[k]] = Z[k];
    }
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<harris_hawks, Abilities{.starts = true}>({
    .name = "hho",
    .summary = "Harris hawks optimizer: hawks perch at random, then besiege the best point and dive at it\n"
               "It follows the authors' code, with these departures:\n"
               "- All hawks move from the same generation's positions, where the code moves them in turn.\n"
               "- Dives are clipped to the box, and update the best point at once.\n"
               "- No hawk is scored again where it sits, so an iteration takes fewer evaluations.",
    .citation = "Heidari et al. (2019), Harris Hawks Optimization, Future Generation Computer Systems 97",
    .options = {integer("population", 30, {2, 1e5}, "Hawks in the group"),
                real("levy_scale", 1, {0, 100},
                     "The factor of a Levy step: 1 in the authors' code, 0.01 in the paper")},
}))
