// What the public `fit` and `Model` do, on tables in memory. The Python package enters here.
#pragma once

#include <flockfit/library.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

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

/// `rows` has its names. Throws InputError.
[[nodiscard]] data::Table table_of(const Rows& rows);

/// Throws InputError for a model of a series.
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
