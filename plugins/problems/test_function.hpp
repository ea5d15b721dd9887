// A classic test function is a struct with `bound` (its box is -bound to bound), `value(z)` with a minimum of 0 at
// z = 0, `gradient(z, slope)`, and optionally `fewest_dimensions`. It is searched as value(R (x - o)). As printed,
// most have their minimum at the origin and can be solved a coordinate at a time, which flatters many optimizers.
#pragma once

#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "dimensions.hpp"

namespace flockfit::problems {

using sdk::Coordinates;
using std::numbers::pi;

inline double dot(Coordinates a, Coordinates b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline double squared_norm(Coordinates z) {
  return dot(z, z);
}

/// z = R (x - o), with the offset o and the orthogonal matrix R drawn from the seed.
class Placement {
 public:
  Placement(const sdk::ProblemTask& task, double bound, std::size_t fewest) : offset_(dimensions_of(task, fewest)) {
    sdk::Random random = task.random();
    // Drawn even if it is not used, so that the rotation is the same either way.
    const double reach = task.options.flag("shift") ? 0.8 * bound : 0;
    for (double& coordinate : offset_) coordinate = random.uniform(-reach, reach);
    if (task.options.flag("rotate")) draw_rotation(random);
  }

  [[nodiscard]] std::size_t dimensions() const { return offset_.size(); }

  [[nodiscard]] std::vector<double> z_of(Coordinates x) const {
    std::vector<double> z(dimensions());
    for (std::size_t j = 0; j < z.size(); ++j) {
      if (columns_.empty()) {
        z[j] = x[j] - offset_[j];
      } else {
        add_multiple(x[j] - offset_[j], columns_[j], z);
      }
    }
    return z;
  }

  /// The chain rule.
  void pull_back(Coordinates by_z, std::span<double> by_x) const {
    for (std::size_t j = 0; j < by_x.size(); ++j) by_x[j] = columns_.empty() ? by_z[j] : dot(columns_[j], by_z);
  }

 private:
  static void add_multiple(double factor, Coordinates column, std::span<double> sum) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * column[i];
  }

  /// Gram-Schmidt on normal columns makes every rotation or reflection equally likely.
  void draw_rotation(sdk::Random& random) {
    if (dimensions() > 1000) throw sdk::BadInput("it rotates at most 1000 dimensions; set its option rotate = false");
    while (columns_.size() < dimensions()) {
      std::vector<double> column(dimensions());
      for (double& entry : column) entry = random.normal();
      for (const auto& earlier : columns_) add_multiple(-dot(earlier, column), earlier, column);
      const double length = std::sqrt(squared_norm(column));
      for (double& entry : column) entry /= length;
      columns_.push_back(std::move(column));
    }
  }

  std::vector<double> offset_;
  /// The columns of R, or none if there is no rotation.
  std::vector<std::vector<double>> columns_;
};

template <class Function>
class TestFunction {
 public:
  explicit TestFunction(const sdk::ProblemTask& task) : placement_(task, Function::bound, fewest_dimensions()) {}

  [[nodiscard]] sdk::Box box() const { return {placement_.dimensions(), -Function::bound, Function::bound}; }
  [[nodiscard]] double evaluate(Coordinates x) const { return Function::value(placement_.z_of(x)); }

  void differentiate(Coordinates x, std::span<double> gradient) const {
    std::vector<double> slope(x.size());
    Function::gradient(placement_.z_of(x), slope);
    placement_.pull_back(slope, gradient);
  }

 private:
  static constexpr std::size_t fewest_dimensions() {
    if constexpr (requires { Function::fewest_dimensions; }) return Function::fewest_dimensions;
    return 1;
  }

  Placement placement_;
};

template <class Function>
sdk::Plugin test_function(const char* name, const char* summary) {
  return sdk::problem<TestFunction<Function>, sdk::Purpose::test_function>({
      .name = name,
      .summary = summary,
      .options = {sdk::flag("shift", true, "Move the minimum to a random point, within the middle 80% of the box"),
                  sdk::flag("rotate", true, "Rotate the function around its minimum at random")},
  });
}

}  // namespace flockfit::problems
