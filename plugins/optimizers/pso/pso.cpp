#include <flockfit/optimizer.hpp>

using namespace flockfit::sdk;

namespace {

/// Each coordinate is uniform, up to `share` of the box's width in either direction.
std::vector<Point> first_velocities(std::size_t count, double share, Search& search) {
  std::vector<Point> velocities(count, Point(search.dimensions()));
  if (share == 0) return velocities;
  for (Point& v : velocities) {
    for (std::size_t j = 0; j < v.size(); ++j) v[j] = search.random.uniform(-share, share) * search.box.width(j);
  }
  return velocities;
}

struct Weights {
  double w, c1, c2;
};

/// `p` is the particle's best point, and `g` the swarm's. `r` has two uniform numbers for each coordinate.
void fly(Point& x, Point& v, const Point& p, const Point& g, Weights weights, const std::vector<double>& r,
         const Box& box) {
  const auto [w, c1, c2] = weights;
  for (std::size_t j = 0; j < x.size(); ++j) {
    const double velocity = w * v[j] + c1 * r[2 * j] * (p[j] - x[j]) + c2 * r[2 * j + 1] * (g[j] - x[j]);
    x[j] += velocity;
    // A particle bounces off a wall. If it kept pressing on, the whole swarm would soon stick there.
    v[j] = x[j] < box.lower[j] || x[j] > box.upper[j] ? -0.5 * velocity : velocity;
  }
}

Loop particle_swarm(Search& search) {
  const double c1 = search.options.real("c1");
  const double c2 = search.options.real("c2");
  const double first_inertia = search.options.real("first_inertia");
  const double last_inertia = search.options.real("last_inertia");

  Population swarm = search.first_population(search.options.count("population"));
  Population personal_best = swarm;
  std::vector<Point> velocities = first_velocities(swarm.size(), search.options.real("first_velocity"), search);
  std::vector<double> r(2 * search.dimensions());
  for (;;) {
    co_await search.score(swarm);
    keep_better(personal_best, swarm);

    const double w = std::lerp(first_inertia, last_inertia, search.progress());
    for (std::size_t i = 0; i < swarm.size(); ++i) {
      search.random.fill_uniform(r);
      fly(swarm[i].x, velocities[i], personal_best[i].x, search.best().x, {w, c1, c2}, r, search.box);
    }
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<particle_swarm, Abilities{.starts = true}>({
    .name = "pso",
    .summary = "Particle swarm: each particle is drawn to its own best point and to the swarm's\n"
               "Velocities have no limit. A particle that hits a wall turns back at half its speed.\n"
               "The swarm's best point changes after each generation, not after each particle.",
    .citation = "Kennedy and Eberhart (1995), Particle Swarm Optimization; inertia from Shi and Eberhart (1998)",
    .options = {integer("population", 20, {2, 1e5}, "Particles in the swarm"),
                real("c1", 1.5, {0, 4}, "Pull towards a particle's own best point"),
                real("c2", 1.5, {0, 4}, "Pull towards the swarm's best point"),
                real("first_inertia", 0.9, {0, 1}, "The share of its velocity that a particle keeps, at the start"),
                real("last_inertia", 0.4, {0, 1}, "The same at the end of the budget"),
                real("first_velocity", 0, {0, 1}, "First velocities are random, up to this share of the box")},
}))
