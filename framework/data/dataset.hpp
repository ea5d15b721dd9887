#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "data/options.hpp"
#include "data/samples.hpp"
#include "data/schema.hpp"

namespace flockfit::data {

struct Series;

/// What a rule that needs no model predicts for the test samples; NaN where it cannot.
struct NaiveForecast {
  /// The forecast is the latest known value a whole number of seasons before its target. 1 is the naive forecast.
  std::size_t season = 1;
  Vector predicted;
};

enum class SplitKind { random, ordered, grouped, file, none };
inline std::vector<std::string> names_of(SplitKind) {
  return {"random", "ordered", "grouped", "file", "none"};
}

/// How the test rows were chosen.
struct Split {
  SplitKind kind = SplitKind::none;
  /// For the user: how the rows were split, why, and which keys change that.
  std::string reason;
  /// The columns whose values group the rows. Empty if only equal rows are grouped, or none.
  std::vector<std::string> identifiers;
};

/// One target's samples, split. Nothing in `schema` or `train` depends on a test row.
struct Dataset {
  Schema schema;
  Samples train;
  Samples test;
  /// Empty for a plain table; "level" or "change" for a series.
  std::string form;
  /// Rows of the file or files that have a target.
  std::size_t rows = 0;
  bool ordered = false;
  Split split;
  std::vector<NaiveForecast> naive;
  /// The labels of test samples whose class no training row has, by `Samples::rows`.
  std::map<std::size_t, std::string> unknown_classes;
  Notes notes;
  Notes warnings;
  /// The whole series that the samples were cut from; null for a plain table.
  std::shared_ptr<const Series> series;
};

/// Moves the test rows into the training rows, to refit a model on all the data.
[[nodiscard]] Dataset with_test_rows(const Dataset& dataset);

/// The dataset whose training and test rows are those of a fold of its training rows.
[[nodiscard]] Dataset within_fold(const Dataset& dataset, const Indices& train, const Indices& held);

/// Warns of target leakage: any of the `suspects` that is almost perfectly correlated with the target.
void warn_of_leaks(const std::vector<Feature>& features, const Indices& suspects, const Samples& samples,
                   Notes& warnings);

}  // namespace flockfit::data
