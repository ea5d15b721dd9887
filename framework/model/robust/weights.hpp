#pragma once

#include <cstddef>
#include <vector>

#include "base/keys.hpp"
#include "data/matrix.hpp"

namespace flockfit::model {

/// A row is an outlier if its error exceeds this many robust standard deviations.
inline constexpr double outlier_scales = 4;
/// From this many on, it has no weight.
inline constexpr double ignored_scales = 2 * outlier_scales;

/// A robust standard deviation of the targets.
[[nodiscard]] double target_scale(const Vector& y);

/// Absolute standardized residuals: each in units of their robust scale, and 0 if it is not finite. Errors of a few
/// hundredths of the targets' own scale never count as large, however precise the rest.
[[nodiscard]] Vector relative_sizes(const Vector& residuals, const Vector& y);

/// The same for the targets themselves, about their median.
[[nodiscard]] Vector relative_sizes(const Vector& y);

/// The same for a fit's leave-one-out errors, where some rows are harder to predict than others. A row's scale is at
/// least that of the errors in its neighbourhood, and grows with `variances`, which the fit expects of the errors.
[[nodiscard]] Vector relative_sizes(const Vector& errors, const Vector& y, const Vector& variances,
                                    const std::vector<Indices>& neighbourhoods);

/// From 1 down to almost 0, for errors of these relative sizes.
[[nodiscard]] Vector robust_weights(Robust rule, const Vector& sizes);

/// The `count` rows of `x` that lie nearest to `row`, which is one of them. All rows if there are fewer.
[[nodiscard]] Indices neighbourhood(const Matrix& x, std::size_t row, std::size_t count);

}  // namespace flockfit::model
