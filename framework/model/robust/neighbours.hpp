#pragma once

#include <cstddef>

#include "data/matrix.hpp"

namespace flockfit::model {

/// The `count` rows of `x` that lie nearest to `row`, which is one of them. All rows if there are fewer.
[[nodiscard]] Indices neighbourhood(const Matrix& x, std::size_t row, std::size_t count);

}  // namespace flockfit::model
