// `minimize` of the public API.
#include "search/minimize.hpp"

#include <cmath>
#include <flockfit/library.hpp>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "search/pareto/archive.hpp"
#include "tune/spec_check.hpp"

namespace flockfit {
inline namespace library {
namespace {

class FunctionObjective : public search::Objective {
 public:
  FunctionObjective(const library::Objective& function, const sdk::Box& box) : function_(function), box_(box) {}

  [[nodiscard]] const sdk::Box& box() const override { return box_; }
  [[nodiscard]] std::size_t count() const override { return function_.count; }

  void score(std::span<const double> points, std::span<double> values, std::span<double> /*gradients*/) const override {
    for (std::size_t i = 0; i * count() < values.size(); ++i) {
      function_.evaluate(points.subspan(i * box_.dimensions(), box_.dimensions()),
                         values.subspan(i * count(), count()));
    }
  }

 private:
  const library::Objective& function_;
  const sdk::Box& box_;
};

/// With a kind for every coordinate, which a caller who fills in only the bounds leaves out.
sdk::Box checked(sdk::Box box) {
  if (box.lower.empty() || box.lower.size() != box.upper.size()) {
    throw InputError("the box has {} lower and {} upper bounds; give one of each for every coordinate",
                     box.lower.size(), box.upper.size());
  }
  box.kinds.resize(box.dimensions(), FLOCKFIT_REAL);
  box.thresholds.resize(box.dimensions());
  for (std::size_t j = 0; j < box.dimensions(); ++j) {
    if (!std::isfinite(box.width(j)) || box.width(j) < 0) {
      throw InputError("coordinate {} runs from {} to {}; give finite bounds, the lower first", j + 1, box.lower[j],
                       box.upper[j]);
    }
    if (box.kinds[j] != FLOCKFIT_REAL) throw InputError("coordinate {} is not of the kind FLOCKFIT_REAL", j + 1);
  }
  return box;
}

}  // namespace

MinimizeResult minimize(const Objective& objective, const sdk::Box& box, const MinimizeSpec& spec,
                        const Runtime& runtime) {
  if (!objective.evaluate || objective.count == 0)
    throw InputError("the objective needs a function and at least 1 value");
  const sdk::Box bounds = checked(box);
  const host::Catalog catalog = host::Catalog(runtime.plugin_folders).with(spec.labels);
  tune::require_valid({.search = {.optimizer = spec.optimizer, .limits = spec.limits}, .islands = spec.islands},
                      catalog);
  const FunctionObjective function(objective, bounds);
  const search::MinimizePlan plan(spec, catalog, function);

  const Executor executor(objective.thread_safe ? runtime.threads : 1, runtime.stop);
  const search::Context context{.seed = spec.seed, .services = {.progress = runtime.progress}};
  context.expect(plan.spec.limits.evaluations);
  const auto [history, stop] = search::minimize(function, plan, context);
  search::require_finite_score(history, "the objective");

  MinimizeResult result{.evaluations = history.size(), .stopped_by = stop};
  for (const std::size_t index : search::undominated(history)) {
    const auto point = history.point(index);
    const auto values = history.values_of(index);
    result.front.push_back({{point.begin(), point.end()}, {values.begin(), values.end()}});
  }
  return result;
}

}  // namespace library
}  // namespace flockfit
