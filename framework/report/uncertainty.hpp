// The sampling error of the figures that are measured on the test rows.
#pragma once

#include <optional>

#include "data/samples.hpp"

namespace flockfit::report {

/// 90% confidence intervals.
struct Uncertainty {
  struct Limits {
    double low = data::no_value;
    double high = data::no_value;
  };
  /// Of the RMSE, or the error rate.
  Limits headline;
  /// NaN for classes, and if the target is constant.
  Limits r2;
  /// Whether the reader should be told.
  bool is_large = false;
};

/// `losses` has each test sample's squared error, or for classes 1 if it is wrong. Samples of one group count as one
/// observation, and so do those of one stretch of time if they are `ordered`. Empty with fewer than three of those.
[[nodiscard]] std::optional<Uncertainty> uncertainty_of(const data::Samples& test, bool ordered, const Vector& losses);

}  // namespace flockfit::report
