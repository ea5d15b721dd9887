#pragma once

#include <cstddef>
#include <vector>

#include "io/table/table.hpp"

namespace flockfit::data {

/// How many of the last rows hold nothing but sums, means or other statistics of the rows above them.
[[nodiscard]] std::size_t count_unlabelled_summaries(const std::vector<Column>& columns);

}  // namespace flockfit::data
