#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "data/read/grid.hpp"

namespace flockfit::data {

/// A place such as "D3", counted from 1. A part that is left out, as in "D" or "3", is 0.
struct CellAddress {
  std::size_t row = 0;
  std::size_t column = 0;
};

[[nodiscard]] std::optional<CellAddress> parse_address(std::string_view text);

/// Reads "D3:AA296", "D:AA", "3:296", or "D3" for everything from that cell on. Throws InputError.
[[nodiscard]] CellRange parse_range(std::string_view text);

}  // namespace flockfit::data
