#pragma once

#include <algorithm>
#include <cmath>
#include <flockfit/search.hpp>

#include "switches.hpp"

namespace flockfit::sdk {

/// Simulated binary crossover and polynomial mutation, as in NSGA-II, with bit flips for switches. It reads the options
/// `crossover`, `crossover_index` and `mutation_index`.
class Breeder {
 public:
  explicit Breeder(Search& search)
      : random_(search.random),
        box_(search.box),
        switches_(search.box),
        crossover_(search.options.real("crossover")),
        crossover_index_(search.options.real("crossover_index")),
        mutation_index_(search.options.real("mutation_index")) {}

  static flockfit_option crossover_index() {
    return real("crossover_index", 20, {0, 1000}, "The higher, the closer a child is to a parent");
  }
  static flockfit_option mutation_index() {
    return real("mutation_index", 20, {0, 1000}, "The higher, the smaller a mutation");
  }

  /// Calls `pick_parent` once, or twice if the child is crossed.
  template <class Pick>
  Point child(Pick pick_parent) {
    Point x = pick_parent();
    if (random_.chance(crossover_)) cross(x, pick_parent());
    mutate(x);
    flip(x);
    return x;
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

  /// Turns as many switches off as on, on average. One rate for all would drive subsets towards half of the features.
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

}  // namespace flockfit::sdk
