// The tables and sentences that both the summary and the page show.
#pragma once

#include <span>
#include <string>

#include "report/results.hpp"
#include "report/text_table.hpp"

namespace flockfit::report {

/// A model's errors on the test rows, and below them the baselines', the strongest first.
[[nodiscard]] TextTable test_table(const model::Errors& test, std::span<const Baseline> baselines);

/// The test table, if there are test rows, and the errors in outer folds, validation and training.
[[nodiscard]] TextTable error_table(const FitResult& result);

/// Short however many there are: the values that a parameter has for each feature are shown as one range.
[[nodiscard]] std::string parameter_text(const std::vector<Named>& parameters);

struct Fact {
  std::string label;
  std::string text;
};

/// RMSE, MAE and R2, each labelled with `part`. Those that are not defined are left out.
[[nodiscard]] std::vector<Fact> key_figures(const std::string& part, const model::Errors& errors);

/// The data, the search, the kernel and what else there is to say about how the model was made.
[[nodiscard]] std::vector<Fact> facts(const FitResult& result);
[[nodiscard]] std::vector<Fact> facts(const ProblemResult& result);

}  // namespace flockfit::report
