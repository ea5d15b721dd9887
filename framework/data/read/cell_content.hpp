#pragma once

#include <string>

#include "data/read/grid.hpp"

namespace flockfit::data {

/// What a cell seems to hold when seen alone, which is the evidence for delimiters and headers.
enum class Content {
  nothing,
  gap,    ///< A word for a missing value.
  value,  ///< A number, a date or a time.
  word
};

[[nodiscard]] Content content_of(const Cell& cell);

/// The cell as a name or a category.
[[nodiscard]] std::string text_of(const Cell& cell);

}  // namespace flockfit::data
