// Fits a cooling curve to six readings. Replace the box and `evaluate` with your own.
// <flockfit/problem.hpp> shows how to give constraints, several objectives, gradients and a known optimum.
#include <array>
#include <cmath>
#include <flockfit/problem.hpp>

using namespace flockfit::sdk;

namespace {

class MyProblem {
 public:
  explicit MyProblem(const ProblemTask& task) : interval_(task.options.real("interval")) {
    if (task.dimensions(3) != 3) throw BadInput("it has 3 dimensions; leave problem.dimensions out");
  }

  [[nodiscard]] Box box() const {
    Box box;
    box.add(0, 40);   // the room's temperature
    box.add(0, 100);  // the first excess over it
    box.add(0, 1);    // the rate of cooling
    return box;
  }

  /// Lower is better, and NaN marks a failure. Many threads call this at once.
  [[nodiscard]] double evaluate(Coordinates x) const {
    constexpr std::array readings{90.0, 67.1, 51.3, 41.2, 34.0, 29.6};
    double squared_error = 0;
    for (std::size_t i = 0; i < readings.size(); ++i) {
      const double minutes = interval_ * static_cast<double>(i);
      const double error = x[0] + x[1] * std::exp(-x[2] * minutes) - readings[i];
      squared_error += error * error;
    }
    return squared_error;
  }

 private:
  double interval_;
};

}  // namespace

FLOCKFIT_PLUGIN(problem<MyProblem>({
    .name = "@NAME@",
    .summary = "The squared error of a cooling curve",
    .options = {real("interval", 5, {0.1, 60}, "Minutes between two readings")},
}))
