#pragma once

#include <string>
#include <vector>

#include "data/schema.hpp"
#include "model/intervals.hpp"
#include "model/training.hpp"

namespace flockfit::model {

/// A schema and a weighted sum of terms: everything that prediction needs, and the content of model.json.
struct Model {
  /// With the kept features only.
  data::Schema schema;
  /// At least one. Each takes all of the schema's columns, and all have the same outputs.
  std::vector<Term> terms;
  Intervals intervals;
  /// The lowest and highest training value of each column, before scaling.
  std::vector<Range> extents;

  // The rest is needed only to learn more rows.
  Robust robust = Robust::none;
  /// The y of each training row. Empty unless there is one target and those rows are the centres of every term.
  Vector targets;
  /// For a series, the time of each of `targets`.
  std::vector<double> times;

  /// A column for each output. `x` has the schema's columns, not scaled.
  [[nodiscard]] Matrix predict(const Matrix& x) const;

  /// The formula of each term's kernel, on one or more lines.
  [[nodiscard]] std::string formula() const;
};

/// The caller sets the intervals.
[[nodiscard]] Model assemble(const data::Dataset& dataset, const Design& design, const Candidate& candidate,
                             const Trained& trained);

/// For a series that is modelled by its changes, the name of the value that they are added to. Otherwise empty.
[[nodiscard]] std::string base_name(const data::Schema& schema);

/// Widens `extents`, which may be empty, to hold these rows.
void widen(std::vector<Range>& extents, const Matrix& x);

}  // namespace flockfit::model
