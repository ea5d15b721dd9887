// Differential evolution for several objectives (after Robic and Filipic 2005). Replace the update rule with your own.
// The host owns the budget, the bounds, the threads and the seed, and keeps the front of all points that were scored.
#include <flockfit/differential.hpp>
#include <flockfit/fronts.hpp>
#include <flockfit/optimizer.hpp>

using namespace flockfit::sdk;

namespace {

Loop run(Search& search) {
  const std::size_t size = search.options.count("population");
  const double F = search.options.real("weight");
  const double CR = search.options.real("crossover");

  // Scoring sets each candidate's `objectives`. There are search.objectives() of them, which may be just one.
  // Lower is better, and a failure is infinite in all.
  Population parents = search.first_population(size);
  co_await search.score(parents);

  Population trials = parents;
  for (;;) {
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t a = search.random.other_than({i}, size);
      const std::size_t b = search.random.other_than({i, a}, size);
      const std::size_t c = search.random.other_than({i, a, b}, size);
      binomial_crossover(trials[i].x, parents[i].x, CR, search.random,
                         [&](std::size_t j) { return parents[a].x[j] + F * (parents[b].x[j] - parents[c].x[j]); });
    }
    co_await search.score(trials);

    for (std::size_t i = 0; i < size; ++i) {
      if (dominates(trials[i], parents[i])) {
        parents[i] = trials[i];
      } else if (!dominates(parents[i], trials[i])) {
        parents.push_back(trials[i]);
      }
    }
    parents = survivors(parents, size);  // By non-dominated sorting, then by crowding.
  }
}

}  // namespace

// `.pareto` asks for all objectives at once. `.starts` adds the options for chaotic and opposition starts.
FLOCKFIT_PLUGIN(optimizer<run, Abilities{.pareto = true, .starts = true}>({
    .name = "@NAME@",
    .summary = "A trial replaces a parent that it dominates; the least dominated and least crowded survive",
    .options = {integer("population", 40, {4, 2000}, "Members of the population"),
                real("weight", 0.5, {0, 2}, "F, the factor of the difference"),
                real("crossover", 0.3, {0, 1}, "CR, the chance that a coordinate comes from the mutant")},
}))
