// Ranking, averaging and trimming a population. Equal scores keep their order, so results are the same everywhere.
#pragma once

#include <algorithm>
#include <cstddef>
#include <flockfit/search.hpp>
#include <numeric>
#include <utility>
#include <vector>

namespace flockfit::sdk {

/// The members' indices, the best first.
inline std::vector<std::size_t> ranking(const Population& population) {
  std::vector<std::size_t> order(population.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return population[i].score; });
  return order;
}

/// The member with the lowest score. The population must not be empty.
inline const Candidate& best_of(const Population& population) {
  return *std::ranges::min_element(population, better);
}

/// The mean of the members' points.
inline Point centroid(const Population& population) {
  Point mean(population.at(0).x.size());
  for (const Candidate& member : population) {
    for (std::size_t j = 0; j < mean.size(); ++j) mean[j] += member.x[j];
  }
  for (double& sum : mean) sum /= static_cast<double>(population.size());
  return mean;
}

/// Removes the worst members until at most `size` are left. The others keep their order.
inline void drop_worst(Population& population, std::size_t size) {
  if (population.size() <= size) return;
  std::vector<std::size_t> kept = ranking(population);
  kept.resize(size);
  std::ranges::sort(kept);
  for (std::size_t i = 0; i < size; ++i) {
    if (kept[i] != i) population[i] = std::move(population[kept[i]]);
  }
  population.resize(size);
}

}  // namespace flockfit::sdk
