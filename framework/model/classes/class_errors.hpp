#pragma once

#include "model/metric.hpp"

namespace flockfit::model {

/// Counts of rows, by their actual class (the row) and the decided one (the column). A last row counts those whose
/// class the model does not know.
[[nodiscard]] Matrix confusion(const Matrix& indicators, const Indices& decided);

/// The chance that a row of the class has a higher score than a row of another; NaN if either kind is absent.
[[nodiscard]] double area_under_roc(const Vector& indicator, const Vector& scores);

/// A row of a class that the model does not know counts as an error, and is left out of the other figures.
[[nodiscard]] ClassErrors measure_classes(const Matrix& indicators, const Matrix& probabilities,
                                          const Vector& class_weights);

}  // namespace flockfit::model
