#pragma once

#include <cmath>
#include <flockfit/problem.hpp>
#include <limits>
#include <span>
#include <vector>

#include "arithmetic.hpp"
#include "dimensions.hpp"

namespace flockfit::problems {

/// The parts of ZDT1. Each other ZDT problem derives from it, and hides those that it changes.
struct Zdt1 {
  static constexpr std::size_t usual_dimensions = 30;
  /// The bounds of the coordinates after the first.
  static constexpr sdk::Range range{0, 1};
  static constexpr double lowest_f1 = 0;

  static double f1(double x1) { return x1; }
  static double g(Coordinates rest) { return 1 + 9 * sum_of(rest) / count_of(rest); }
  static double h(double f1, double g) { return 1 - std::sqrt(f1 / g); }
};

struct Zdt2 : Zdt1 {
  static double h(double f1, double g) { return 1 - square(f1 / g); }
};

/// f2 = g h(f1, g). The front is where g = 1, that is, where all coordinates after the first are 0.
template <class Parts>
class Zdt {
 public:
  explicit Zdt(const sdk::ProblemTask& task) : dimensions_(dimensions_of(task, 2, Parts::usual_dimensions)) {}

  [[nodiscard]] sdk::Box box() const {
    sdk::Box box(1, 0, 1);
    while (box.dimensions() < dimensions_) box.add(Parts::range.minimum, Parts::range.maximum);
    return box;
  }

  [[nodiscard]] std::size_t objectives() const { return 2; }
  [[nodiscard]] std::vector<double> reference_point() const { return {1.1, 1.1}; }

  /// The undominated among 1,000 points that are evenly spaced in f1.
  [[nodiscard]] std::vector<double> front() const {
    constexpr int points = 1000;
    std::vector<double> values;
    double lowest = std::numeric_limits<double>::infinity();
    for (int i = 0; i < points; ++i) {
      const double f1 = std::lerp(Parts::lowest_f1, 1.0, i / (points - 1.0));
      const double f2 = Parts::h(f1, 1);
      if (f2 < lowest) values.insert(values.end(), {f1, lowest = f2});
    }
    return values;
  }

  void evaluate(Coordinates x, std::span<double> f) const {
    const double g = Parts::g(x.subspan(1));
    f[0] = Parts::f1(x[0]);
    f[1] = g * Parts::h(f[0], g);
  }

 private:
  std::size_t dimensions_;
};

template <class Parts>
sdk::Plugin zdt(const char* name, const char* summary) {
  return sdk::problem<Zdt<Parts>>({
      .name = name,
      .summary = summary,
      .citation = "Zitzler, Deb and Thiele (2000), Comparison of Multiobjective Evolutionary Algorithms",
  });
}

}  // namespace flockfit::problems
