// Ranking a population by several objectives, as NSGA-II does (Deb, Pratap, Agarwal and Meyarivan 2002).
#pragma once

#include <algorithm>
#include <cstddef>
#include <flockfit/pareto.hpp>
#include <functional>
#include <iterator>
#include <limits>
#include <utility>
#include <vector>

namespace flockfit::sdk {

/// The indices of some members of a population.
using Front = std::vector<std::size_t>;

/// Non-dominated sorting. The first front has the members that no other dominates, the second those that only members
/// of the first dominate, and so on. It takes quadratic time.
inline std::vector<Front> sort_into_fronts(const Population& population) {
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

/// Sorts by falling crowding distance: the front's extreme points first, then the least crowded members.
inline void sort_by_crowding(Front& front, const Population& population) {
  if (front.empty()) return;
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

/// At most `count` members, the best first: by front, then by crowding.
inline Population survivors(Population population, std::size_t count) {
  Population chosen;
  for (Front& front : sort_into_fronts(population)) {
    if (chosen.size() >= count) break;
    sort_by_crowding(front, population);
    for (const std::size_t p : front) chosen.push_back(std::move(population[p]));
  }
  chosen.resize(std::min(count, chosen.size()));
  return chosen;
}

}  // namespace flockfit::sdk
