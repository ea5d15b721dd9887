#include <flockfit/optimizer.hpp>
#include <flockfit/pareto.hpp>

#include "../switches.hpp"

using namespace flockfit::sdk;

namespace {

using Front = std::vector<std::size_t>;

/// The paper's fast-non-dominated-sort.
std::vector<Front> sort_into_fronts(const Population& population) {
  std::vector<Front> dominated(population.size());
  std::vector<std::size_t> dominators(population.size(), 0);
  std::vector<Front> fronts(1);
  for (std::size_t p = 0; p < population.size(); ++p) {
    for (std::size_t q = 0; q < population.size(); ++q) {
      if (dominates(population[p], population[q])) dominated[p].push_back(q);
      if (dominates(population[q], population[p])) ++dominators[p];
    }
    if (dominators[p] == 0) fronts[0].push_back(p);
  }
  for (;;) {
    Front next;
    for (const std::size_t p : fronts.back()) {
      std::ranges::copy_if(dominated[p], std::back_inserter(next), [&](std::size_t q) { return --dominators[q] == 0; });
    }
    if (next.empty()) return fronts;
    fronts.push_back(next);
  }
}

/// The paper's crowding-distance-assignment: the least crowded come first.
void sort_by_crowding(Front& front, const Population& population) {
  std::vector<double> distance(population.size(), 0.0);
  for (std::size_t k = 0; k < values_of(population[front[0]]).size(); ++k) {
    const auto value = [&](std::size_t p) { return values_of(population[p])[k]; };
    std::ranges::stable_sort(front, {}, value);
    const double range = value(front.back()) - value(front.front());
    if (!(range > 0)) continue;
    distance[front.front()] = distance[front.back()] = std::numeric_limits<double>::infinity();
    for (std::size_t i = 1; i + 1 < front.size(); ++i) {
      distance[front[i]] += (value(front[i + 1]) - value(front[i - 1])) / range;
    }
  }
  std::ranges::stable_sort(front, std::greater{}, [&](std::size_t p) { return distance[p]; });
}

/// The best `count`, in the order of the crowded comparison.
Population survivors(Population population, std::size_t count) {
  Population chosen;
  for (Front& front : sort_into_fronts(population)) {
    if (chosen.size() >= count) break;
    sort_by_crowding(front, population);
    for (const std::size_t p : front) chosen.push_back(std::move(population[p]));
  }
  chosen.resize(count);
  return chosen;
}

class Breeder {
 public:
  explicit Breeder(Search& search)
      : random_(search.random),
        box_(search.box),
        switches_(search.box),
        crossover_(search.options.real("crossover")),
        crossover_index_(search.options.real("crossover_index")),
        mutation_index_(search.options.real("mutation_index")) {}

  /// `parents` are in order, so a tournament goes to the earlier one.
  Point child_of(const Population& parents) {
    const auto tournament = [&]() -> const Point& {
      const std::size_t first = random_.below(parents.size());
      return parents[std::min(first, random_.below(parents.size()))].x;
    };
    Point child = tournament();
    if (random_.chance(crossover_)) cross(child, tournament());
    mutate(child);
    flip(child);
    return child;
  }

 private:
  /// Simulated binary crossover of half of the coordinates. A switch is inherited whole.
  void cross(Point& child, const Point& mate) {
    for (std::size_t j = 0; j < child.size(); ++j) {
      if (!random_.chance(0.5)) continue;
      if (box_.kinds[j] == FLOCKFIT_SWITCH) {
        child[j] = mate[j];
        continue;
      }
      const double u = random_.uniform();
      const double beta = std::pow(u <= 0.5 ? 2 * u : 1 / (2 * (1 - u)), 1 / (crossover_index_ + 1));
      child[j] = (child[j] + mate[j]) / 2 + (random_.chance(0.5) ? beta : -beta) * (child[j] - mate[j]) / 2;
    }
  }

  /// Polynomial mutation of one coordinate on average.
  void mutate(Point& child) {
    for (const std::size_t j : switches_.others) {
      if (!random_.chance(1 / static_cast<double>(switches_.others.size()))) continue;
      const double u = random_.uniform();
      const double size = 1 - std::pow(2 * std::min(u, 1 - u), 1 / (mutation_index_ + 1));
      child[j] += (u < 0.5 ? -size : size) * box_.width(j);
    }
  }

  /// Turns as many switches off as on, on average. The paper's equal rate for all drives subsets to half the features.
  void flip(Point& child) {
    const std::size_t on = switches_.on_in(child).size();
    for (const std::size_t j : switches_.all) {
      const std::size_t alike = switches_.is_on(child, j) ? on : switches_.all.size() - on;
      if (random_.chance(0.5 / static_cast<double>(alike))) switches_.flip(child, j, random_);
    }
  }

  Random& random_;
  const Box& box_;
  Switches switches_;
  double crossover_;
  double crossover_index_;
  double mutation_index_;
};

Loop nsga2(Search& search) {
  const std::size_t size = search.options.count("population");
  Breeder breeder(search);
  Population parents;
  Population children = search.first_population(size);
  for (;;) {
    co_await search.score(children);
    parents.insert(parents.end(), children.begin(), children.end());
    parents = survivors(std::move(parents), size);
    for (Candidate& child : children) child.x = breeder.child_of(parents);
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<nsga2, Abilities{.pareto = true}>({
    .name = "nsga2",
    .summary = "Genetic algorithm for several objectives: the least dominated survive, and of those the loneliest",
    .citation =
        "Deb, Pratap, Agarwal and Meyarivan (2002), A Fast and Elitist Multiobjective Genetic Algorithm: NSGA-II",
    .options = {integer("population", 40, {2, 5000}, "Members of a generation"),
                real("crossover", 0.9, {0, 1}, "The chance that a child has two parents"),
                real("crossover_index", 20, {0, 1000}, "The higher, the closer a child is to a parent"),
                real("mutation_index", 20, {0, 1000}, "The higher, the smaller a mutation")},
}))
