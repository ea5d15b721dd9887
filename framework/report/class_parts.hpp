// What a fit of classes adds to its report.
#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "report/results.hpp"

namespace flockfit::report {

/// The rows that say most about new ones: the test rows, or else those of validation, or else the training rows.
struct JudgedRows {
  explicit JudgedRows(const FitResult& result);

  /// "Test", "Validation" or "Training".
  std::string part;
  Matrix actual;
  Matrix predicted;
};

/// Each class's precision and recall, and the confusion matrix. None if the target is a number.
[[nodiscard]] std::vector<Block> class_tables(const FitResult& result);

/// Sets "confusion" and "classes", if the target has classes.
void add_classes(Json& document, const FitResult& result);

/// The label of a sample's class. A class that only test rows have is looked up by the sample's row in the file.
[[nodiscard]] const std::string& class_label(const data::Dataset& dataset, std::size_t actual_class, std::size_t row);

}  // namespace flockfit::report
