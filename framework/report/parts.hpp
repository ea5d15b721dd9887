// The facts, tables and files that several kinds of report share.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/results.hpp"

namespace flockfit::report {

[[nodiscard]] Fact search_fact(const SearchResult& search, double seconds);

/// One short line, however many parameters there are. A parameter with a value for each feature is shown as a range.
[[nodiscard]] std::string parameter_text(const std::vector<Named>& parameters);

/// One row for each parameter, on the page.
[[nodiscard]] Table parameter_table(const std::string& title, const std::vector<Named>& parameters);

/// What `Errors::headline` is: "RMSE" or "error rate".
[[nodiscard]] std::string headline_name(bool classes);
/// An RMSE or an error rate, rounded for display.
[[nodiscard]] std::string headline_text(double error, bool classes);

/// The label, then RMSE, MAE and R2; for classes, accuracy, balanced accuracy, log loss and AUC.
[[nodiscard]] std::vector<std::string> error_row(const std::string& label, const model::Errors& errors);

/// A model's errors on the test rows, and below them the baselines' errors, the lowest first.
[[nodiscard]] TextTable test_table(const model::Errors& test, std::span<const Baseline> baselines);

/// The figures of `error_row`, each labelled with `part`. Those that are not defined are left out.
[[nodiscard]] std::vector<Fact> error_highlights(const std::string& part, const model::Errors& errors);

/// The rows of predictions.csv that belong to the training or the test part.
struct PredictedRows {
  const char* part;
  const data::Samples& samples;
  /// A column in the target's units, or each class's probability.
  Matrix predicted;
  /// The fold, from 1, in which each row was held out; 0 or absent if it never was.
  Indices folds;
  /// If there are none, the file has no columns for them.
  model::Bounded intervals;
};

/// Of `dataset`, only the labels of classes are read.
[[nodiscard]] std::string predictions_csv(const model::Model& model, const std::vector<PredictedRows>& parts,
                                          const data::Dataset& dataset = {});

// Each file refers to its argument until it is written.
[[nodiscard]] OutputFile model_file(const std::string& name, const model::Model& model);
/// `other_names` are further columns after the score, and `other_values` holds their values row by row.
[[nodiscard]] OutputFile evaluations_file(const Evaluations& evaluations, std::span<const std::string> other_names = {},
                                          std::span<const double> other_values = {});

}  // namespace flockfit::report
