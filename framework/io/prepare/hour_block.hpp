// Blocks of hours: tables with a row for each day and a column for each hour.
#pragma once

#include "io/prepare/prepare.hpp"

namespace flockfit::data {

/// The names of the block's columns: those of series.block, or a run that is named like the hours of a day. Empty if
/// the table is no block, or the target is one of its columns.
[[nodiscard]] std::vector<std::string> find_block(const Table& table, const DatasetSpec& spec);

/// The name of the target that a block's cells become.
[[nodiscard]] std::string block_target(const DatasetSpec& spec);

/// Reshapes from wide to long: a row for each cell of the block, with `target` as the last column. Other columns
/// repeat.
[[nodiscard]] Table unrolled(const Table& table, const std::vector<std::string>& block, const std::string& target);

}  // namespace flockfit::data
