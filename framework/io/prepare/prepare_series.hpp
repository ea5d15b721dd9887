#pragma once

#include "data/series/series.hpp"
#include "io/prepare/prepare.hpp"

namespace flockfit::data {

/// Whether [series] is given, or the table is a block, or it has nothing but the target and perhaps its dates.
/// Beside dates, a row index or another column that could be no feature counts for nothing.
[[nodiscard]] bool is_series(const Tables& tables, const Recipe& recipe);

/// Throws InputError.
[[nodiscard]] Series prepare_series(const Tables& tables, const Recipe& recipe, const std::string& target);

}  // namespace flockfit::data
