#pragma once

#include "data/matrix.hpp"
#include "model/options.hpp"

namespace flockfit::model {

/// A row whose error is more than so many scales is an outlier.
inline constexpr double outlier_scales = 4;

/// The size of each finite residual in units of their robust scale; 0 for the others. Errors of a few hundredths of the
/// targets' own scale never count as large, however precise the rest.
[[nodiscard]] Vector relative_sizes(const Vector& residuals, const Vector& y);

/// The same for the targets themselves, about their median.
[[nodiscard]] Vector relative_sizes(const Vector& y);

/// From 1 down to almost 0, for errors of these relative sizes.
[[nodiscard]] Vector robust_weights(Robust rule, const Vector& sizes);

}  // namespace flockfit::model
