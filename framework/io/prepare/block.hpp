// Tables with a row for each day and a column for each hour.
#pragma once

#include "io/prepare/prepare.hpp"

namespace flockfit::data {

/// The names of the block's columns: those of series.block, or a run that is named like the hours of a day. Empty if
/// the table is no block, or the target is one of its columns.
[[nodiscard]] std::vector<std::string> find_block(const Table& table, const Recipe& recipe);

/// What a block's values are called.
[[nodiscard]] std::string block_target(const Recipe& recipe);

/// With a row for each of the block's cells, in a last column of this name. The other columns repeat.
[[nodiscard]] Table unrolled(const Table& table, const std::vector<std::string>& block, const std::string& target);

}  // namespace flockfit::data
