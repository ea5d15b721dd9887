// What an evaluation costs in libflockfit and in pagmo, on an objective that costs almost nothing.
// beside_pagmo.py builds and runs it.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <flockfit/library.hpp>
#include <functional>
#include <limits>
#include <pagmo/algorithm.hpp>
#include <pagmo/algorithms/cmaes.hpp>
#include <pagmo/algorithms/de.hpp>
#include <pagmo/algorithms/gwo.hpp>
#include <pagmo/algorithms/pso.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>
#include <span>
#include <string>
#include <utility>

namespace {

constexpr double bound = 100;
constexpr unsigned evaluations = 15'000;
constexpr unsigned most_repeats = 9;
constexpr std::clock_t most_ticks = CLOCKS_PER_SEC;

double shifted_sphere(std::span<const double> x) {
  double sum = 0;
  for (const double value : x) sum += (value - 30) * (value - 30);
  return sum;
}

struct Sphere {
  std::size_t dimensions = 1;

  [[nodiscard]] pagmo::vector_double fitness(const pagmo::vector_double& x) const { return {shifted_sphere(x)}; }
  [[nodiscard]] std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const {
    return {pagmo::vector_double(dimensions, -bound), pagmo::vector_double(dimensions, bound)};
  }
};

/// The variant that is closest to ours, with no rule that stops it early.
pagmo::algorithm counterpart(const std::string& name, unsigned generations, unsigned seed) {
  constexpr unsigned inertia_weight = 1;
  constexpr unsigned global_best = 1;
  constexpr unsigned rand_1_bin = 7;
  if (name == "gwo") return pagmo::algorithm(pagmo::gwo(generations, seed));
  if (name == "pso")
    return pagmo::algorithm(pagmo::pso(generations, 0.65, 1.5, 1.5, 0.5, inertia_weight, global_best, 4, false, seed));
  if (name == "de") return pagmo::algorithm(pagmo::de(generations, 0.6, 0.9, rand_1_bin, 0, 0, seed));
  return pagmo::algorithm(pagmo::cmaes(generations, -1, -1, -1, -1, 0.3, 0, 0, false, true, seed));
}

/// Processor time for each evaluation. `search` returns how many it made.
double nanoseconds(const std::function<std::size_t()>& search) {
  const std::clock_t start = std::clock();
  const auto count = static_cast<double>(search());
  return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / count;
}

/// Prints both times, each the shortest of the repeats. Returns their ratio.
double race(const std::string& name, std::size_t dimensions, unsigned population) {
  double ours = std::numeric_limits<double>::infinity();
  double theirs = ours;
  const std::clock_t start = std::clock();
  for (unsigned seed = 0; seed < most_repeats && std::clock() - start < most_ticks; ++seed) {
    ours =
        std::min(ours, nanoseconds([&] {
                   const flockfit::Objective objective{[](auto x, auto values) { values[0] = shifted_sphere(x); }};
                   const flockfit::MinimizeSpec spec{
                       .seed = seed,
                       .optimizer = name,
                       .limits = {.evaluations = evaluations},
                       .labels = {{.name = name, .options = {{"population", std::int64_t{population}}}}}};
                   return flockfit::minimize(objective, {dimensions, -bound, bound}, spec, {.threads = 1}).evaluations;
                 }));
    theirs = std::min(
        theirs, nanoseconds([&] {
          const pagmo::population first(Sphere{dimensions}, population, seed);
          return counterpart(name, evaluations / population - 1, seed).evolve(first).get_problem().get_fevals();
        }));
  }
  std::printf("| %zu | %u | %s | %.0f ns | %.0f ns | %.2f |\n", dimensions, population, name.c_str(), ours, theirs,
              theirs / ours);
  return theirs / ours;
}

}  // namespace

int main() {
  std::puts("| Dimensions | Population | Optimizer | flockfit | pagmo | Times as fast |\n|---|---|---|---|---|---|");
  for (const auto& [dimensions, population] : {std::pair{5U, 10U}, {30U, 30U}, {100U, 100U}}) {
    double product = 1;
    for (const char* name : {"gwo", "pso", "de", "cmaes"}) product *= race(name, dimensions, population);
    std::printf("| %u | %u | geometric mean | | | %.2f |\n", dimensions, population, std::pow(product, 0.25));
  }
}
