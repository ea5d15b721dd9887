#pragma once

#include <vector>

#include "io/table/table.hpp"

namespace flockfit::data {

/// The column to predict when none is named: the one that is named like a target, or else the last of `candidates`,
/// which is not empty. Throws InputError, asking for a name, if that is unlikely to be meant.
[[nodiscard]] const Column& guess_target(const Table& table, const std::vector<const Column*>& candidates);

}  // namespace flockfit::data
