#include "tune/baselines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/ridge.hpp"
#include "model/training.hpp"
#include "tune/policy.hpp"

namespace flockfit::tune {
namespace {

/// A yardstick should not cost as much as the model that it measures.
constexpr std::size_t most_untuned_rows = 3000;

Vector untuned_predictions(const FitPlan& plan, Notes& notes) {
  const data::Dataset& dataset = plan.dataset();
  const model::Design design = untuned_design(plan);
  const data::Samples samples =
      dataset.train.subset(data::subsample(dataset.train.size(), most_untuned_rows, plan.spec.seed));
  if (samples.size() < dataset.train.size()) {
    notes.push_back(fmt::format("The untuned baseline learned from {} of the training rows.", samples.size()));
  }
  return model::train_exactly(design, design.start(), samples).predict(dataset.test.x) + dataset.test.offset;
}

}  // namespace

model::Design untuned_design(const FitPlan& plan) {
  // A label of its own, since the pipeline may have given rbf other options.
  host::Catalog catalog = plan.catalog;
  catalog.define(PluginKind::kernel, "untuned", policy::reference_kernel, {});
  return model::make_design(catalog, "untuned", plan.dataset(), plan.spec.scale.front(), {},
                            {{"gamma", {1, 1}}, {"sigma", {1, 1}}});
}

std::vector<Baseline> simple_baselines(const data::Samples& train, const data::Samples& test,
                                       const std::vector<data::NaiveForecast>& naive, std::uint64_t seed) {
  using Kind = Baseline::Kind;
  const Vector actual = test.actual();
  std::vector<Baseline> baselines{
      {Kind::mean, model::measure(actual, Vector::Constant(actual.size(), train.actual().mean()))}};
  for (std::size_t k = 0; k < naive.size(); ++k) {
    // A season longer than the history would be judged on other rows than the model is.
    if (k > 1 && !naive[k].predicted.allFinite()) continue;
    const Kind kind = std::array{Kind::naive, Kind::seasonal_naive, Kind::other_season}[std::min<std::size_t>(k, 2)];
    baselines.push_back({kind, model::measure(actual, naive[k].predicted), naive[k].season});
  }
  baselines.push_back(
      {Kind::ridge, model::measure(actual, model::ridge_predictions(train, test.x, seed) + test.offset)});
  return baselines;
}

std::vector<Baseline> baselines_of(const FitPlan& plan, Notes& notes) {
  const data::Dataset& dataset = plan.dataset();
  if (dataset.test.size() == 0) return {};
  std::vector<Baseline> baselines = simple_baselines(dataset.train, dataset.test, dataset.naive, plan.spec.seed);
  baselines.push_back(
      {Baseline::Kind::untuned, model::measure(dataset.test.actual(), untuned_predictions(plan, notes))});
  return baselines;
}

}  // namespace flockfit::tune
