#include <flockfit/fronts.hpp>
#include <flockfit/optimizer.hpp>

#include "../breeder.hpp"

using namespace flockfit::sdk;

namespace {

/// A binary tournament. `parents` are sorted by front and crowding, so the lower index wins.
const Point& tournament(const Population& parents, Random& random) {
  const std::size_t first = random.below(parents.size());
  return parents[std::min(first, random.below(parents.size()))].x;
}

Loop nsga2(Search& search) {
  const std::size_t size = search.options.count("population");
  Breeder breeder(search);
  Population parents;
  Population children = search.first_population(size);
  for (;;) {
    co_await search.score(children);
    parents.insert(parents.end(), children.begin(), children.end());
    parents = survivors(std::move(parents), size);
    for (Candidate& child : children) {
      child.x = breeder.child([&]() -> const Point& { return tournament(parents, search.random); });
    }
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<nsga2, Abilities{.pareto = true, .starts = true}>({
    .name = "nsga2",
    .summary = "Genetic algorithm for several objectives: the least dominated survive, and of those the loneliest\n"
               "Each pair of parents has one child, which is clipped to the box.\n"
               "A switch is inherited whole, and mutation turns as many switches off as on.",
    .citation =
        "Deb, Pratap, Agarwal and Meyarivan (2002), A Fast and Elitist Multiobjective Genetic Algorithm: NSGA-II",
    .options = {integer("population", 40, {2, 5000}, "Members of a generation"),
                real("crossover", 0.9, {0, 1}, "The chance that a child has two parents"), Breeder::crossover_index(),
                Breeder::mutation_index()},
}))
