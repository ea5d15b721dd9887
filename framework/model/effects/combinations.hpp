#pragma once

#include <vector>

#include "data/matrix.hpp"

namespace flockfit::model {

/// For each feature, whether it is one of several that occur in only a few combinations, such as the measures of some
/// specimens or the sine and cosine of an hour. Feature k has the columns from ends[k] to ends[k + 1]. The rows are in
/// random order.
[[nodiscard]] std::vector<bool> in_fixed_combinations(const Matrix& x, const Indices& ends);

}  // namespace flockfit::model
