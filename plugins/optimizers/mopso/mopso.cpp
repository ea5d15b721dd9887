#include <flockfit/optimizer.hpp>

#include "../grid_archive.hpp"

using namespace flockfit::sdk;

namespace {

/// With a chance of `strength`, draws one coordinate anew within that share of its range.
void mutate(Point& x, double strength, Search& search) {
  if (!search.random.chance(strength)) return;
  const std::size_t j = search.random.below(x.size());
  const double reach = strength * search.box.width(j);
  x[j] =
      search.random.uniform(std::max(search.box.lower[j], x[j] - reach), std::min(search.box.upper[j], x[j] + reach));
}

Loop particle_swarm(Search& search) {
  const double w = search.options.real("inertia");
  const double c1 = search.options.real("c1");
  const double c2 = search.options.real("c2");
  const double mutation = search.options.real("mutation");
  Random& random = search.random;

  Population swarm = search.first_population(search.options.count("population"));
  co_await search.score(swarm);
  Population personal_best = swarm;
  std::vector<Point> velocities(swarm.size(), Point(search.dimensions()));
  GridArchive repository(search);
  for (;;) {
    repository.admit(swarm);
    const double strength = mutation > 0 ? std::pow(1 - search.progress(), 5 / mutation) : 0;
    for (std::size_t i = 0; i < swarm.size(); ++i) {
      Point& x = swarm[i].x;
      Point& v = velocities[i];
      const Point& p = personal_best[i].x;
      const Point& leader = repository.leader(1).x;
      for (std::size_t j = 0; j < search.dimensions(); ++j) {
        const double r1 = random.uniform();
        const double r2 = random.uniform();
        v[j] = w * v[j] + c1 * r1 * (p[j] - x[j]) + c2 * r2 * (leader[j] - x[j]);
        x[j] += v[j];
        // The paper reverses the velocity at a wall, which keeps a swarm away from a front that lies on one.
        if (x[j] < search.box.lower[j] || x[j] > search.box.upper[j]) v[j] = 0;
      }
      mutate(x, strength, search);
    }
    co_await search.score(swarm);

    for (std::size_t i = 0; i < swarm.size(); ++i) {
      if (dominates(personal_best[i], swarm[i])) continue;
      if (dominates(swarm[i], personal_best[i]) || random.chance(0.5)) personal_best[i] = swarm[i];
    }
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<particle_swarm, Abilities{.pareto = true, .starts = true}>({
    .name = "mopso",
    .summary = "Particle swarm for several objectives: leaders come from the emptiest parts of the front",
    .citation = "Coello Coello, Pulido and Lechuga (2004), Handling Multiple Objectives With Particle Swarm "
                "Optimization",
    .options = {integer("population", 40, {2, 1e5}, "Particles in the swarm"),
                integer("archive", 100, {1, 1e4}, "Undominated points that are kept as leaders"),
                integer("divisions", 30, {1, 1e4}, "Cells of the archive's grid along each objective"),
                real("inertia", 0.4, {0, 1}, "The share of its velocity that a particle keeps"),
                real("c1", 1, {0, 4}, "Pull towards a particle's own best point"),
                real("c2", 2, {0, 4}, "Pull towards its leader; the paper has 1, with which the swarm stalls early"),
                real("mutation", 0.5, {0, 1}, "A particle mutates with the chance (1 - t/T)^(5/mutation)")},
}))
