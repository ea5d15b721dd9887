// What the public `fit` and `Model` do, on tables in memory. The Python package enters here.
#pragma once

#include <flockfit/library.hpp>
#include <optional>
#include <utility>

#include "data/options.hpp"
#include "io/table/table.hpp"
#include "model/extrapolation.hpp"
#include "tune/results.hpp"

namespace flockfit {

struct library::Model::State {
  explicit State(model::Model trained) : model(std::move(trained)), watch(model) {}

  model::Model model;
  /// It has seen no rows. Each prediction works on a copy.
  model::ExtrapolationWatch watch;
};

namespace tables {

/// `rows.feature_names` must be filled in. Throws InputError if the cells do not fit the names or the levels.
[[nodiscard]] data::Table table_of(const Rows& rows);

/// Wraps a trained model in the public class. Throws InputError for a model of a series.
[[nodiscard]] Model shared(model::Model model);

struct Fit {
  FitResult summary;
  tune::FitResult details;
};

/// `features` takes the place of the samples' x, names and levels, and `options` that of their time order.
[[nodiscard]] Fit fit(data::Table features, const Samples& samples, data::DataOptions options, FitSpec spec,
                      const Runtime& runtime);

[[nodiscard]] Prediction predict(const Model& model, const data::Table& table, std::optional<double> level,
                                 const Runtime& runtime);

}  // namespace tables
}  // namespace flockfit
