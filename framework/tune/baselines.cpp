#include "tune/baselines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "model/ridge.hpp"
#include "model/training.hpp"
#include "tune/policy.hpp"

namespace flockfit::tune {
namespace {

/// The limit keeps a baseline much cheaper than the tuned model.
constexpr std::size_t most_untuned_rows = 3000;

/// Predicts the test rows' values or class probabilities. A baseline hardly overfits, so its probabilities are
/// calibrated on its own training rows.
Matrix as_predictions(const data::Samples& train, const data::Samples& test,
                      const std::function<Matrix(const Matrix&)>& outputs) {
  if (!train.has_classes()) return outputs(test.x) + test.offset;
  const data::Samples known = train.subset(data::subsample(train.size(), most_untuned_rows, 0));
  const Matrix all = outputs((Matrix(known.size() + test.size(), test.x.cols()) << known.x, test.x).finished());
  return model::fit_link(known.y, all.topRows(known.size())).probabilities(all.bottomRows(test.size()));
}

Matrix untuned_predictions(const FitPlan& plan, Notes& notes) {
  const data::Dataset& dataset = plan.dataset();
  const model::Design design = untuned_design(plan);
  const data::Samples samples =
      dataset.train.subset(data::subsample(dataset.train.size(), most_untuned_rows, plan.spec.seed));
  if (samples.size() < dataset.train.size()) {
    notes.push_back(fmt::format("The untuned baseline learned from {} of the training rows.", samples.size()));
  }
  const model::Term term = model::train_exactly(design, design.start(), samples);
  return as_predictions(samples, dataset.test, [&](const Matrix& x) { return term.predict(x); });
}

}  // namespace

model::Design untuned_design(const FitPlan& plan) {
  // A label of its own, since the pipeline may have given rbf other options.
  host::Catalog catalog = plan.catalog;
  catalog.define(PluginKind::kernel, "untuned", policy::reference_kernel, {});
  return model::make_design(catalog, "untuned", plan.dataset(),
                            plan.spec.ensemble ? Scale::standard : plan.spec.scale.front(), {},
                            {{"gamma", {1, 1}}, {"sigma", {1, 1}}});
}

std::vector<Baseline> naive_baselines(const data::Samples& train, const data::Samples& test,
                                      const std::vector<data::NaiveForecast>& naive) {
  using Kind = Baseline::Kind;
  const Matrix actual = test.actual();
  std::vector<Baseline> baselines{
      {Kind::mean, model::measure(actual, train.actual().colwise().mean().replicate(actual.rows(), 1))}};
  for (std::size_t k = 0; k < naive.size(); ++k) {
    // A season longer than the history would be judged on other rows than the model is.
    if (k > 1 && !naive[k].predicted.allFinite()) continue;
    const Kind kind = std::array{Kind::naive, Kind::seasonal_naive, Kind::other_season}[std::min<std::size_t>(k, 2)];
    baselines.push_back({kind, model::measure(actual, naive[k].predicted), naive[k].season});
  }
  return baselines;
}

std::vector<Baseline> baselines_of(const FitPlan& plan, Notes& notes) {
  const data::Dataset& dataset = plan.dataset();
  if (dataset.test.size() == 0) return {};
  const Vector& class_weights = plan.trials.front().design.class_weights;
  std::vector<Baseline> baselines = naive_baselines(dataset.train, dataset.test, dataset.naive);
  const auto add = [&](Baseline::Kind kind, const Matrix& predicted) {
    baselines.push_back({kind, model::measure(dataset.test.actual(), predicted, class_weights)});
  };
  const auto ridge = [&](const Matrix& x) { return model::ridge_predictions(dataset.train, x, plan.spec.seed); };
  add(Baseline::Kind::ridge, as_predictions(dataset.train, dataset.test, ridge));
  add(Baseline::Kind::untuned, untuned_predictions(plan, notes));
  return baselines;
}

}  // namespace flockfit::tune
