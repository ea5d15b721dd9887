// Bare-bones particle swarm (Kennedy 2003). Replace the update rule with your own.
// The host owns the budget, the bounds, the threads and the seed, and stops the loop.
#include <flockfit/optimizer.hpp>

using namespace flockfit::sdk;

namespace {

Loop run(Search& search) {
  const double spread = search.options.real("spread");

  Population swarm = search.first_population(search.options.count("population"));
  co_await search.score(swarm);  // Sets each candidate's score. Lower is better, and a failure is infinite.

  Population trials = swarm;
  for (;;) {
    // search.progress() runs from 0 to 1: it is the t/T of papers.
    const Point& g = search.best().x;
    for (std::size_t i = 0; i < swarm.size(); ++i) {
      const Point& p = swarm[i].x;
      for (std::size_t j = 0; j < search.dimensions(); ++j) {
        trials[i].x[j] = (p[j] + g[j]) / 2 + spread * std::abs(p[j] - g[j]) * search.random.normal();
      }
    }
    co_await search.score(trials);  // Ends the generation. For an earlier phase, use search.score_phase.
    keep_better(swarm, trials);
  }
}

}  // namespace

// `.starts` adds the options for chaotic and opposition starts.
FLOCKFIT_PLUGIN(optimizer<run, Abilities{.starts = true}>({
    .name = "@NAME@",
    .summary = "Each particle is drawn from a normal distribution between its own best point and the swarm's",
    .options = {integer("population", 20, {2, 10000}, "Particles in the swarm"),
                real("spread", 1, {0, 10}, "The standard deviation, as a multiple of the distance to the best point")},
}))
