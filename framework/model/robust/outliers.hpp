#pragma once

#include <optional>

#include "data/folds.hpp"
#include "model/design.hpp"

namespace flockfit::model {

/// Samples and their folds, without the outliers.
struct Trusted {
  data::Samples samples;
  data::Validation validation;
};

/// What a robust design is validated on: held-out outliers would drown the differences between candidates. Empty if the
/// design is not robust, or if no fold would be left.
[[nodiscard]] std::optional<Trusted> without_outliers(const Design& design, const data::Samples& samples,
                                                      const data::Validation& validation);

/// Names the rows that robust training took for outliers, given their errors' relative sizes.
void report_outliers(const data::Samples& samples, const Vector& sizes, Notes& warnings);

/// Suggests robust training if most of the error comes from a few rows that contradict their neighbours.
void hint_at_outliers(const data::Samples& samples, const Matrix& residuals, Notes& warnings);

}  // namespace flockfit::model
