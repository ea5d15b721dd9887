#pragma once

#include "model/metric.hpp"

namespace flockfit::model {

/// The confusion matrix, with a row for each actual class and a column for each predicted one. An extra last row counts
/// the samples whose class the model does not know.
[[nodiscard]] Matrix confusion(const Matrix& indicators, const Indices& decided);

/// The chance that a row of the class has a higher score than a row of another; NaN if either kind is absent.
[[nodiscard]] double area_under_roc(const Vector& indicator, const Vector& scores);

/// A row whose class the model does not know lowers the accuracy, and is a negative in each class's AUC. The log loss
/// and the balanced accuracy leave it out.
[[nodiscard]] ClassErrors measure_classes(const Matrix& indicators, const Matrix& probabilities,
                                          const Vector& class_weights);

}  // namespace flockfit::model
