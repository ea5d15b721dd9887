#include "devtools/plugin_check/check.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"

namespace flockfit::devtools {

std::vector<double> uniform_point(const sdk::Box& box, Random& random) {
  std::vector<double> point(box.dimensions());
  for (std::size_t j = 0; j < point.size(); ++j) point[j] = box.lower[j] + box.width(j) * random.uniform();
  return point;
}

double largest_magnitude(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

void require_agreement(std::span<const double> expected, std::span<const double> got, double tolerance,
                       const std::string& message) {
  constexpr double negligible = 1e-290;
  const double allowed = tolerance * std::max(largest_magnitude(expected), largest_magnitude(got)) + negligible;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (std::abs(expected[i] - got[i]) <= allowed || (!std::isfinite(expected[i]) && !std::isfinite(got[i]))) continue;
    throw Failure("{}: {} against {}", message, got[i], expected[i]);
  }
}

void require_slope(double slope, const std::function<double(double)>& function, double magnitude,
                   const std::string& by_what) {
  // A long step suffers from curvature and kinks, and a short one from rounding. So agreement at any one step is
  // enough.
  double measured = 0;
  for (const double step : {1e-4, 1e-8, 1e-6}) {
    measured = (function(step) - function(-step)) / (2 * step);
    const double rounding = 1e-14 * magnitude / std::max(step, 1e-6);
    if (std::abs(measured - slope) <= 1e-4 * std::abs(measured) + rounding) return;
  }
  throw Failure("its derivative by {} is {:.6g} times what finite differences give", by_what, slope / measured);
}

std::string require_thread_safety(const std::function<std::vector<double>(std::size_t)>& compute) {
  constexpr std::size_t threads = 4;
  // Long enough for several time slices, so that calls overlap even on one core.
  constexpr double seconds = 0.04;
  std::vector<std::vector<double>> alone(threads);
  for (std::size_t index = 0; index < threads; ++index) alone[index] = compute(index);

  const Executor executor(threads);
  parallel_for(threads, [&](std::size_t index) {
    const Stopwatch watch;
    do {
      require_agreement(alone[index], compute(index), 1e-13,
                        "calls on several threads disturb each other; keep no state between calls");
    } while (watch.seconds() < seconds);
  });
  return fmt::format("{} threads at once get what one does", threads);
}

}  // namespace flockfit::devtools
