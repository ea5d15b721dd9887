#include "model/intervals.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "data/clusters.hpp"

namespace flockfit::model {
namespace {

/// Rounding a rank up to one of this many raises an interval's coverage by at most 0.05%.
constexpr std::size_t most_sizes_kept = 2000;

std::size_t divide_up(std::size_t dividend, std::size_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

/// ceil((n + 1) level), the rank of the conformal quantile. The 1e-9 absorbs rounding, as in 20 * 0.95.
std::size_t conformal_rank(std::size_t count, double level) {
  return static_cast<std::size_t>(std::max(1.0, std::ceil(static_cast<double>(count + 1) * level - 1e-9)));
}

/// Neighbouring steps that share one mean error.
struct PooledSteps {
  double sum = 0;
  double count = 0;
  std::size_t steps = 1;

  [[nodiscard]] double mean() const { return sum / count; }
};

/// Isotonic regression of the mean errors by pooling adjacent violators. A step without errors joins its neighbour.
std::vector<double> isotonic_growth(const std::vector<PooledSteps>& of_steps) {
  std::vector<PooledSteps> pools;
  for (PooledSteps next : of_steps) {
    while (!pools.empty() && !(pools.back().sum > 0 && pools.back().mean() < next.mean())) {
      next = {next.sum + pools.back().sum, next.count + pools.back().count, next.steps + pools.back().steps};
      pools.pop_back();
    }
    pools.push_back(next);
  }
  std::vector<double> growth;
  for (const PooledSteps& pool : pools) {
    growth.insert(growth.end(), pool.steps, pools.size() == 1 ? 1 : pool.mean() / pools.back().mean());
  }
  return growth;
}

}  // namespace

bool Intervals::reach(double level, std::size_t step) const {
  return step >= 1 && step <= growth.size() && conformal_rank(count, level) <= count;
}

double Intervals::half_width(double level, std::size_t step) const {
  if (!(level > 0 && level < 1)) {
    throw InputError("the interval's level is {}, but must be between 0 and 1, such as 0.9 for 90%", level);
  }
  if (count == 0) {
    throw InputError(
        "the model has no held-out errors to make an interval from. Resume its run if that was interrupted, or train "
        "on more rows.");
  }
  if (step < 1 || step > growth.size()) {
    throw InputError("the model has no held-out errors from which to make an interval for step {}", step);
  }
  if (!reach(level, step)) {
    const double highest = std::floor(1e6 * static_cast<double>(count) / static_cast<double>(count + 1)) / 1e6;
    throw InputError("the level is {}, but the model's {} held-out errors support at most {}; train on more rows",
                     level, count, highest);
  }
  return growth[step - 1] * sizes[divide_up(conformal_rank(count, level) * sizes.size(), count) - 1];
}

Intervals calibrate(const Vector& residuals, const Indices& steps, const Indices& clusters) {
  Indices rows = data::positions(0, residuals.size());
  std::erase_if(rows, [&](std::size_t row) { return !std::isfinite(residuals[row]); });
  const auto step_of = [&](std::size_t row) { return steps.empty() ? 0 : steps[row] - 1; };
  std::vector<PooledSteps> of_steps(steps.empty() ? 1 : std::ranges::max(steps));
  for (const std::size_t row : rows) {
    of_steps[step_of(row)].sum += std::abs(residuals[row]);
    ++of_steps[step_of(row)].count;
  }
  Intervals intervals{.growth = isotonic_growth(of_steps)};
  if (rows.empty()) return intervals;

  std::vector<double> sizes;
  for (const std::size_t row : rows) sizes.push_back(std::abs(residuals[row]) / intervals.growth[step_of(row)]);
  // The conformal rank allows for one new error above all the others. A new cluster can bring several such errors at
  // once (Lee, Barber and Willett 2023), so copies of the largest stand in for the rest.
  const double at_once =
      data::design_effect(Vector::Map(sizes.data(), std::ssize(sizes)), data::picked(clusters, rows));
  sizes.resize(sizes.size() + std::lround(at_once) - 1, std::ranges::max(sizes));
  std::ranges::sort(sizes);
  intervals.count = sizes.size();
  const std::size_t kept = std::min(sizes.size(), most_sizes_kept);
  for (std::size_t share = 1; share <= kept; ++share) intervals.sizes.push_back(sizes[share * sizes.size() / kept - 1]);
  return intervals;
}

}  // namespace flockfit::model
