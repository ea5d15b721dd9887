// A test function is a struct with `formula`, `bound` (its box is -bound to bound), `value(z)` with a minimum of 0 at
// z = 0, and `gradient(z, slope)`. It may have `fewest_dimensions`, and `usual_minimizer` if papers have its minimum
// elsewhere than at the origin. It is searched as value(M (x - o)). As printed, most have their minimum at the origin
// and can be solved a coordinate at a time, which flatters many optimizers.
#pragma once

#include <algorithm>
#include <flockfit/problem.hpp>
#include <span>
#include <string>
#include <vector>

#include "basic_functions.hpp"
#include "description.hpp"
#include "dimensions.hpp"
#include "placement.hpp"

namespace flockfit::problems {

template <class Function>
class TestFunction {
 public:
  explicit TestFunction(const sdk::ProblemTask& task) {
    const std::size_t dimensions = dimensions_of(task, fewest_dimensions());
    sdk::Random random = task.random();
    // Drawn even if it is not used, so that the rotation is the same either way.
    placement_.shift = random_shift(dimensions, Function::bound, random);
    if (!task.options.flag("shift")) std::ranges::fill(placement_.shift, usual_minimizer());
    if (!task.options.flag("rotate")) return;
    if (dimensions > 1000) throw sdk::BadInput("it rotates at most 1000 dimensions; set its option rotate = false");
    placement_.matrix = random_rotation(dimensions, random);
  }

  [[nodiscard]] sdk::Box box() const { return {placement_.shift.size(), -Function::bound, Function::bound}; }
  [[nodiscard]] double evaluate(Coordinates x) const { return Function::value(z_of(x)); }

  void differentiate(Coordinates x, std::span<double> gradient) const {
    std::vector<double> slope(x.size());
    Function::gradient(z_of(x), slope);
    placement_.pull_back(slope, gradient);
  }

  /// Each coordinate of the minimum when it is not shifted.
  static constexpr double usual_minimizer() {
    if constexpr (requires { Function::usual_minimizer; }) return Function::usual_minimizer;
    return 0;
  }

 private:
  static constexpr std::size_t fewest_dimensions() {
    if constexpr (requires { Function::fewest_dimensions; }) return Function::fewest_dimensions;
    return 1;
  }

  [[nodiscard]] Coordinates z_of(Coordinates x) const {
    const std::span<double> z = scratch_point(x.size());
    placement_.place(x, z);
    return z;
  }

  Placement placement_;
};

/// Raise `version` when values change, so that a journal of the old values is not resumed.
template <class Function>
sdk::Plugin test_function(const char* name, const char* summary, const char* version = "1.0") {
  static const std::string description =
      text_of(summary, "\nf = ", Function::formula, "\nz = M (x - o), with x in [", -Function::bound, ", ",
              Function::bound, "]. Without the shift, o = ", TestFunction<Function>::usual_minimizer(), ".");
  return sdk::problem<TestFunction<Function>, sdk::Purpose::test_function>({
      .name = name,
      .version = version,
      .summary = description.c_str(),
      .options = {sdk::flag("shift", true, "Move the minimum to a random point, within the middle 80% of the box"),
                  sdk::flag("rotate", true, "Rotate the function around its minimum at random")},
  });
}

}  // namespace flockfit::problems
