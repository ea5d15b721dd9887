#pragma once

#include <string>

#include "base/text.hpp"
#include "data/read/container.hpp"
#include "data/read/grid.hpp"

namespace flockfit::data {

/// The cells of one part.
[[nodiscard]] Grid read_part(Container& container, std::size_t part);

/// The sheet with this name or 1-based position. Without one, the first visible sheet that holds numbers.
[[nodiscard]] Grid read_sheet(Container& workbook, const std::string& sheet, Notes& notes);

}  // namespace flockfit::data
