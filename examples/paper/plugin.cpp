// A bare-bones swarm with two ideas, each behind an option so that an ablation can switch it off.
#include <cmath>
#include <flockfit/heavy_tails.hpp>
#include <flockfit/optimizer.hpp>

using namespace flockfit::sdk;

namespace {

Loop run(Search& search) {
  const bool long_jumps = search.options.flag("levy");
  const double keep = search.options.real("keep");
  const LevyFlight flight;

  Population swarm = search.first_population(30);
  co_await search.score(swarm);
  for (Population trials = swarm;; keep_better(swarm, trials)) {
    const Point& g = search.best().x;
    for (std::size_t i = 0; i < swarm.size(); ++i) {
      const Point& p = swarm[i].x;
      for (std::size_t j = 0; j < search.dimensions(); ++j) {
        const double step = long_jumps ? flight.step(search.random) : search.random.normal();
        trials[i].x[j] = search.random.uniform() < keep ? p[j] : (p[j] + g[j]) / 2 + std::abs(p[j] - g[j]) * step;
      }
    }
    co_await search.score(trials);
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<run>({
    .name = "idea",
    .summary = "A bare-bones swarm with long jumps, in which a particle keeps some of its coordinates",
    .options = {flag("levy", true, "Draw the steps from a Levy flight, and not from a normal distribution"),
                real("keep", 0.5, {0, 1}, "The chance that a coordinate stays as it is")},
}))
