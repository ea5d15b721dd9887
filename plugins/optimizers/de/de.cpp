#include <flockfit/differential.hpp>
#include <flockfit/optimizer.hpp>

using namespace flockfit::sdk;

namespace {

void mutate(Point& mutant, const Point& base, double F, const Point& a, const Point& b) {
  for (std::size_t j = 0; j < mutant.size(); ++j) mutant[j] = base[j] + F * (a[j] - b[j]);
}

Loop differential_evolution(Search& search) {
  const double F = search.options.real("weight");
  const double CR = search.options.real("crossover");
  const bool from_best = search.options.text("base") == "best";
  Random& random = search.random;

  Population population = search.first_population(search.options.count("population"));
  co_await search.score(population);

  const std::size_t size = population.size();
  Population trials = population;
  Point mutant(search.dimensions());
  for (;;) {
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t r1 = random.other_than({i}, size);
      const std::size_t r2 = random.other_than({i, r1}, size);
      const std::size_t r3 = random.other_than({i, r1, r2}, size);
      mutate(mutant, from_best ? search.best().x : population[r1].x, F, population[r2].x, population[r3].x);
      binomial_crossover(trials[i].x, population[i].x, CR, random, mutant);
    }
    co_await search.score(trials);
    keep_better(population, trials);
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<differential_evolution, Abilities{.starts = true}>({
    .name = "de",
    .summary = "Differential evolution: each member is crossed with another plus the difference of two more",
    .citation = "Storn and Price (1997), Differential Evolution, Journal of Global Optimization 11",
    .options = {integer("population", 20, {4, 1e5}, "Members of the population"),
                real("weight", 0.6, {0, 2}, "F, the factor of the difference"),
                real("crossover", 0.9, {0, 1}, "CR, the chance that a coordinate comes from the mutant"),
                choice("base", "rand", "rand,best", "What the difference is added to: DE/rand/1/bin or DE/best/1/bin")},
}))
