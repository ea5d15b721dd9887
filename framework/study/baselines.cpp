#include "study/baselines.hpp"

#include <fmt/format.h>

#include "model/training.hpp"

namespace flockfit::study {
namespace {

/// A yardstick should not cost as much as the model that it measures.
constexpr std::size_t most_untuned_rows = 3000;

Vector untuned_predictions(const Context& context, const data::Dataset& dataset, Notes& notes) {
  const model::Design design = untuned_design(context, dataset);
  const data::Samples samples =
      dataset.train.subset(data::subsample(dataset.train, most_untuned_rows, context.pipeline.seed));
  if (samples.size() < dataset.train.size()) {
    notes.push_back(fmt::format("The untuned baseline learned from {} of the training rows.", samples.size()));
  }
  return model::train_exactly(design, design.start(), samples).predict(dataset.test.x) + dataset.test.offset;
}

}  // namespace

model::Design untuned_design(const Context& context, const data::Dataset& dataset) {
  // A label of its own, since the pipeline may have given rbf other options.
  host::Catalog catalog = context.catalog;
  catalog.define(host::Kind::kernel, "untuned", "rbf", {});
  return model::make_design(catalog, "untuned", dataset, context.pipeline.data.scale.front(), {},
                            {{"gamma", {1, 1}}, {"sigma", {1, 1}}});
}

std::vector<report::Baseline> baselines_of(const Context& context, const data::Dataset& dataset, Notes& notes) {
  if (dataset.test.size() == 0) return {};
  const Vector actual = dataset.test.actual();
  std::vector<report::Baseline> baselines{
      {"untuned", model::measure(actual, untuned_predictions(context, dataset, notes))},
      {"mean", model::measure(actual, Vector::Constant(actual.size(), dataset.train.actual().mean()))}};
  for (const data::NaiveForecast& naive : dataset.naive) {
    baselines.push_back({naive.name, model::measure(actual, naive.predicted)});
  }
  return baselines;
}

}  // namespace flockfit::study
