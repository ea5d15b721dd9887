#pragma once

#include "data/matrix.hpp"

namespace flockfit::data {

/// Whether the target and a measured feature both change smoothly from row to row. A model could then find a row's
/// neighbours by that feature and copy their target, so the rows have to be treated as in time order. Columns that are
/// sorted, swept or cycled, as the factors of an experiment are, do not count as measured. `x` holds the numeric
/// features and `categories` the codes of the others. Both may hold NaN.
[[nodiscard]] bool rows_drift(const Matrix& x, const Matrix& categories, const Vector& y);

}  // namespace flockfit::data
