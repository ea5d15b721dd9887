#pragma once

#include <string_view>

#include "io/table/grid.hpp"

namespace flockfit::data {

/// Reads "D3:AA296", "D:AA", "3:296", or "D3" for everything from that cell on. Throws InputError.
[[nodiscard]] CellRange parse_range(std::string_view text);

}  // namespace flockfit::data
