#pragma once

#include <cmath>
#include <numbers>
#include <numeric>

#include "dimensions.hpp"

namespace flockfit::problems {

/// f1 = x1 and f2 = g h(f1, g). The front is where g = 1, that is, where all other coordinates are 0.
template <double (*h)(double f1, double g)>
class Zdt {
 public:
  explicit Zdt(const sdk::ProblemTask& task) : dimensions_(dimensions_of(task, 2)) {}

  [[nodiscard]] sdk::Box box() const { return {dimensions_, 0, 1}; }
  [[nodiscard]] std::size_t objectives() const { return 2; }

  void evaluate(sdk::Coordinates x, std::span<double> f) const {
    const double g = 1 + 9 * std::accumulate(x.begin() + 1, x.end(), 0.0) / static_cast<double>(dimensions_ - 1);
    f[0] = x[0];
    f[1] = g * h(x[0], g);
  }

 private:
  std::size_t dimensions_;
};

template <double (*h)(double f1, double g)>
sdk::Plugin zdt(const char* name, const char* summary) {
  return sdk::problem<Zdt<h>>({
      .name = name,
      .summary = summary,
      .citation = "Zitzler, Deb and Thiele (2000), Comparison of Multiobjective Evolutionary Algorithms",
  });
}

}  // namespace flockfit::problems
