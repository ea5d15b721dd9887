// What a search and a fit found, as plain values.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "data/dataset.hpp"
#include "data/folds.hpp"
#include "model/metric.hpp"
#include "model/model.hpp"

namespace flockfit::tune {

struct Named {
  std::string name;
  double value = 0;
  /// Of a model's parameter: the name of its block, such as "sigma" for "sigma[cement]".
  std::string block;
};

/// A scored candidate. There can be millions, so its parameters and its stage's label are kept in `Evaluations`.
struct Evaluation {
  /// A position in `Evaluations::stages`.
  std::uint32_t stage = 0;
  std::uint32_t generation = 0;
  /// Scores compare only at equal rows.
  std::size_t rows = 0;
  /// Infinite for a failure.
  double score = 0;
  /// A position in `Evaluations::trials`.
  std::uint32_t trial = 0;
  /// 0 unless features are selected.
  std::uint32_t feature_count = 0;
  /// 0 unless the selected features have costs.
  double feature_cost = 0;
};

struct Evaluations {
  /// The names of the parameters, or of a problem's coordinates.
  std::vector<std::string> parameters;
  /// What sets each trial apart, such as its kernel.
  std::vector<std::string> trials;
  /// The optimizers' labels, each once.
  std::vector<std::string> stages;
  std::vector<Evaluation> list;
  /// The parameters of each of `list` in turn; NaN where its trial has no such parameter.
  std::vector<double> values;

  /// `one` is an element of `list`.
  [[nodiscard]] std::span<const double> parameters_of(const Evaluation& one) const {
    return std::span(values).subspan((&one - list.data()) * parameters.size(), parameters.size());
  }
};

/// The two searched parameters of the chosen trial, when there are just two.
struct Landscape {
  struct Axis {
    std::string parameter;
    double low = 0;
    double high = 0;
    bool logarithmic = false;
    /// The exact grid's values, if one was asked for.
    std::vector<double> ticks;
  };
  std::size_t trial = 0;
  Axis x;
  Axis y;
  /// Empty, or the score at (x.ticks[i], y.ticks[j]) in position j * x.ticks.size() + i.
  std::vector<double> scores;
};

/// The outcome of any search, on a table or on a problem.
struct SearchResult {
  /// The first objective's name.
  std::string objective;
  /// The chain, with any variant: "boa (balanced)+nelder-mead".
  std::string optimizer;
  std::vector<Named> parameters;
  double score = 0;
  Stop stopped_by = Stop::evaluations;
  Evaluations evaluations;
  std::optional<Landscape> landscape;
};

/// A simple rival of the model.
struct Baseline {
  /// `seasonal_naive` repeats the series' own season, and `other_season` another that its calendar suggests.
  /// For classes, `mean` gives each its share of the training rows, and so predicts the majority.
  enum class Kind { ridge, mean, naive, seasonal_naive, other_season, untuned };

  Kind kind = Kind::mean;
  model::Errors test;
  /// In steps, for a naive forecast.
  std::size_t season = 1;
};

inline std::vector<std::string> names_of(Baseline::Kind) {
  return {"ridge", "mean", "naive", "seasonal_naive", "other_season", "untuned"};
}

/// A trained subset of the features. `score` is from the search, and `estimate` from rows that the search never saw.
struct FrontPoint {
  std::vector<std::string> features;
  std::vector<Named> parameters;
  double score = 0;
  double standard_error = 0;
  /// The RMSE, or the share of wrong classes.
  double test_error = 0;
  bool chosen = false;
  model::Model model;
  /// The same measure on the held-out training rows.
  double validation_error = 0;
  /// The objective on those rows, by which a point is chosen, and its standard error.
  double estimate = 0;
  double estimate_error = 0;
  /// Present if the features have costs.
  std::optional<double> cost;
  /// How many earlier points have the same number of features, which happens with costs. It keeps file names apart.
  std::size_t variant = 0;
};

/// Whether selecting features was worth it.
struct Payoff {
  enum class Kind { pays, all_are_better, nothing_helps };

  Kind kind = Kind::pays;
  /// The best subset, even if all features do better, and the model of all features. Their `model` is left empty.
  FrontPoint subset;
  FrontPoint all_features;
};

inline std::vector<std::string> names_of(Payoff::Kind) {
  return {"pays", "all_are_better", "nothing_helps"};
}

struct MemberResult {
  Member member;
  double weight = 0;
  /// Its own RMSE, or share of wrong classes, on the rows that gave the weights.
  double error = 0;
};

struct FitResult {
  SearchResult search;
  /// For a series, the dataset in the form that was chosen: levels or changes.
  std::shared_ptr<const data::Dataset> dataset;
  data::Validation validation;
  /// Empty unless the model is an ensemble. The kernel and scale are then those of the member with the most weight.
  std::vector<MemberResult> members;
  std::string kernel;
  Scale scale = Scale::standard;
  model::Model model;
  Indices kept_features;
  std::string approximation;
  /// For the dataset's samples: a column in the target's units, or each class's probability.
  Matrix train_predicted;
  Matrix test_predicted;
  /// The test rows' intervals at the usual level. Empty for classes.
  model::Bounded test_intervals;
  model::Errors train;
  model::Errors test;
  /// The validation error: of these training rows, each held out by this method.
  model::Errors held_out;
  ValidationMethod held_out_method = ValidationMethod::loo;
  Indices held_out_rows;
  Matrix held_out_predicted;
  /// Whether those rows had no part in the search.
  bool calibrated = true;
  /// Whether the saved model went on to learn the test rows.
  bool refitted = false;
  std::vector<Baseline> baselines;
  /// Each feature's share, the largest first.
  std::vector<Named> importance;
  bool selects_features = false;
  std::vector<FrontPoint> front;
  /// Absent without a selection, or after an interrupt.
  std::optional<Payoff> payoff;
  /// The share of repeats that chose each feature.
  std::vector<Named> stability;
  /// Of each outer fold.
  std::vector<model::Errors> outer;
  Notes notes;
  Notes warnings;
  double seconds = 0;
};

}  // namespace flockfit::tune
