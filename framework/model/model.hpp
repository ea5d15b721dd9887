#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "data/schema.hpp"
#include "model/classes/probabilities.hpp"
#include "model/error_scale.hpp"
#include "model/intervals.hpp"
#include "model/training.hpp"

namespace flockfit::model {

/// Predictions with their intervals, in the target's units.
struct Bounded {
  Vector predicted;
  /// NaN where a row has no interval.
  Vector lower;
  Vector upper;

  /// The share of the rows with an interval whose actual value lies in it.
  [[nodiscard]] double coverage(const Vector& actual) const;
};

/// A schema and a weighted sum of terms: everything that prediction needs, and the content of model.json.
struct Model {
  /// With the kept features only.
  data::Schema schema;
  /// At least one. Each takes all of the schema's columns, and all have the same outputs.
  std::vector<Term> terms;
  /// No prediction or interval goes beyond them.
  Range bounds{-HUGE_VAL, HUGE_VAL};
  /// For classes.
  Link link;
  Vector class_weights;
  /// For classes, they are of 1 less the probability of the true class.
  Intervals intervals;
  /// Absent if every row's interval is as wide.
  std::optional<ErrorScale> error_scale;
  /// Present if a series' intervals follow the size of its errors through time.
  std::optional<RecentErrors> recent_errors;
  /// The lowest and highest training value of each column, before scaling.
  std::vector<Range> extents;

  // The rest is needed only to learn more rows.
  Robust robust = Robust::none;
  /// Whether the lower bound is only assumed, from the targets so far.
  bool lift_floor = false;
  /// The training rows, not scaled. Empty if they are too many, or if the centres of a single term hold them already.
  Matrix rows;
  /// The y of each training row. Empty if the model does not hold those rows.
  Matrix targets;
  /// For a series, the time of each of `targets`.
  std::vector<double> times;

  /// A column in the target's units, or each class's probability. `x` has the schema's columns, not scaled. `offsets`
  /// are those of the samples, which only a series of changes has.
  [[nodiscard]] Matrix predict(const Matrix& x, const Vector& offsets = {}) const;
  /// The same, given the weighted sum of the terms.
  [[nodiscard]] Matrix finish(Matrix sum, const Vector& offsets = {}) const;

  /// Drops an assumed floor if one of these targets, which the model learns, lies below it.
  void lift_floor_for(const data::Samples& learned);

  /// The factor on the typical half-width for each of these rows.
  [[nodiscard]] Vector error_scales(const Matrix& x, const Vector& predicted) const;
  /// Within the bounds.
  [[nodiscard]] Bounded with_half_widths(const Vector& predicted, const Vector& half_widths) const;
  /// Intervals that hold the target with probability `level`.
  [[nodiscard]] Bounded with_intervals(const Matrix& x, const Vector& predicted, double level) const {
    return with_scales(predicted, error_scales(x, predicted), level);
  }
  /// The same, given each row's factor on the typical half-width. `steps` is empty, or has each row's step ahead.
  [[nodiscard]] Bounded with_scales(const Vector& predicted, Vector scales, double level,
                                    const Indices& steps = {}) const;

  /// For each row, its most likely class under the class weights.
  [[nodiscard]] Indices decide(const Matrix& probabilities) const {
    return model::decide(probabilities, class_weights);
  }
  /// For each row, classes among which the true one is with probability `level`. The decided class is the first.
  [[nodiscard]] std::vector<Indices> class_sets(const Matrix& probabilities, double level) const;

  /// The formula of each term's kernel, on one or more lines.
  [[nodiscard]] std::string formula() const;
};

/// A model of these terms, which were trained on the dataset's training rows with the candidate's features. The caller
/// sets what follows from held-out rows: the link, the intervals and the error scale.
[[nodiscard]] Model assemble(const data::Dataset& dataset, const Design& design, const Candidate& candidate,
                             std::vector<Term> terms);

/// For a series that is modelled by its changes, the name of the value that they are added to. Otherwise empty.
[[nodiscard]] std::string base_name(const data::Schema& schema);

/// A warning if some of these targets lie beyond the model's bounds, where its predictions cannot follow.
[[nodiscard]] Notes warn_of_bounds(const Model& model, const Matrix& actual);

/// Widens `extents`, which may be empty, to hold these rows.
void widen(std::vector<Range>& extents, const Matrix& x);

}  // namespace flockfit::model
