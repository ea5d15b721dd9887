#include <flockfit/optimizer.hpp>
#include <flockfit/population.hpp>

using namespace flockfit::sdk;

namespace {

const Candidate& tournament(const Population& population, Random& random) {
  const Candidate& first = population[random.below(population.size())];
  const Candidate& second = population[random.below(population.size())];
  return better(second, first) ? second : first;
}

Loop genetic_algorithm(Search& search) {
  const double crossover = search.options.real("crossover");
  const double alpha = search.options.real("alpha");
  const double mutation = search.options.real("mutations") / static_cast<double>(search.dimensions());
  const double first_step = search.options.real("step");
  Random& random = search.random;

  Population parents = search.first_population(search.options.count("population"));
  co_await search.score(parents);

  Population children = parents;
  for (;;) {
    const double step = first_step * (1 - search.progress());
    for (Candidate& child : children) {
      const Point& mother = tournament(parents, random).x;
      const Point& father = tournament(parents, random).x;
      const bool crossed = random.chance(crossover);
      for (std::size_t j = 0; j < search.dimensions(); ++j) {
        child.x[j] = mother[j];
        if (crossed) child.x[j] += random.uniform(-alpha, 1 + alpha) * (father[j] - mother[j]);
        if (random.chance(mutation)) child.x[j] += step * search.box.width(j) * random.normal();
      }
    }
    co_await search.score(children);

    // Elitism: the best point ever seen takes the place of the worst child, unless it is a child itself.
    parents = children;
    if (better(search.best(), best_of(parents))) *std::ranges::max_element(parents, better) = search.best();
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<genetic_algorithm, Abilities{.starts = true}>({
    .name = "ga",
    .summary = "Genetic algorithm on real numbers: tournaments, blend crossover, Gaussian mutation and one elite",
    .citation = "Eshelman and Schaffer (1993), Real-Coded Genetic Algorithms and Interval-Schemata",
    .options = {integer("population", 20, {2, 1e5}, "Members of a generation"),
                real("crossover", 0.9, {0, 1}, "The chance that a child has two parents"),
                real("alpha", 0.5, {0, 2}, "How far beyond its parents a child may lie, as a share of their distance"),
                real("mutations", 0.5, {0, 1e5}, "Coordinates of a child that mutate, on average"),
                real("step", 0.1, {0, 1}, "A mutation's standard deviation, as a share of the box; it falls to 0")},
}))
