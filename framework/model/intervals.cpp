#include "model/intervals.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace flockfit::model {
namespace {

/// Rounding a rank up to one of this many raises an interval's coverage by at most 0.05%.
constexpr std::size_t most_sizes_kept = 2000;

std::size_t divide_up(std::size_t dividend, std::size_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

/// ceil((n + 1) level), the new row being the extra one. The margin keeps 20 * 0.95 from counting as more than 19.
std::size_t conformal_rank(std::size_t count, double level) {
  return static_cast<std::size_t>(std::max(1.0, std::ceil(static_cast<double>(count + 1) * level - 1e-9)));
}

Intervals::Step condense(std::vector<double>& sizes) {
  std::ranges::sort(sizes);
  Intervals::Step step{.count = sizes.size()};
  const std::size_t kept = std::min(sizes.size(), most_sizes_kept);
  for (std::size_t share = 1; share <= kept; ++share) step.sizes.push_back(sizes[share * step.count / kept - 1]);
  return step;
}

}  // namespace

bool Intervals::reach(double level, std::size_t step) const {
  return step >= 1 && step <= steps.size() && conformal_rank(steps[step - 1].count, level) <= steps[step - 1].count;
}

double Intervals::half_width(double level, std::size_t step) const {
  if (!(level > 0 && level < 1)) {
    throw InputError("--interval is {}, but must be between 0 and 1, such as 0.9 for 90%", level);
  }
  if (step < 1 || step > steps.size()) {
    throw InputError("the model has no held-out errors from which to make an interval for step {}", step);
  }
  const Step& known = steps[step - 1];
  if (!reach(level, step)) {
    const auto count = static_cast<double>(known.count);
    throw InputError("--interval is {}, but the model's {} held-out errors support at most {}; train on more rows",
                     level, known.count, std::floor(1e6 * count / (count + 1)) / 1e6);
  }
  return known.sizes[divide_up(conformal_rank(known.count, level) * known.sizes.size(), known.count) - 1];
}

Intervals calibrate(const Vector& residuals, const Indices& steps) {
  std::vector<std::vector<double>> sizes(steps.empty() ? 1 : std::ranges::max(steps));
  for (Eigen::Index row = 0; row < residuals.size(); ++row) {
    if (std::isfinite(residuals[row])) sizes.at(steps.empty() ? 0 : steps[row] - 1).push_back(std::abs(residuals[row]));
  }
  Intervals intervals;
  for (std::vector<double>& of_step : sizes) intervals.steps.push_back(condense(of_step));
  return intervals;
}

}  // namespace flockfit::model
