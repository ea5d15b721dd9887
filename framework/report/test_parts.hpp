// What the rows that a model had not seen say about it, beyond its mean errors.
#pragma once

#include <string>

#include "base/json.hpp"
#include "report/results.hpp"

namespace flockfit::report {

/// States the confidence interval of the test RMSE or error rate. Empty if that interval is narrow.
[[nodiscard]] std::string uncertainty_sentence(const FitResult& result);

/// The share of the test rows whose interval, or set of classes, holds the actual value. NaN if there are none.
[[nodiscard]] double test_coverage(const FitResult& result);

/// The test and validation rows with the largest errors, by their numbers in the file.
[[nodiscard]] Table worst_row_table(const FitResult& result);

/// Sets "test_uncertainty", "interval" and "worst_rows".
void add_test_findings(Json& document, const FitResult& result);

}  // namespace flockfit::report
