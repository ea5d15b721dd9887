#pragma once

#include <cstddef>
#include <string>

#include "io/table/cell.hpp"

namespace flockfit::data {

/// What a cell seems to hold when seen alone, which is the evidence for delimiters and headers.
enum class Content {
  nothing,
  gap,  ///< A word for a missing value.
  number,
  time,
  word
};

[[nodiscard]] Content content_of(const Cell& cell);

[[nodiscard]] constexpr bool is_value(Content content) {
  return content == Content::number || content == Content::time;
}

struct ContentCounts {
  std::size_t numbers = 0;
  std::size_t times = 0;
  std::size_t words = 0;

  void add(Content content) {
    numbers += content == Content::number ? 1 : 0;
    times += content == Content::time ? 1 : 0;
    words += content == Content::word ? 1 : 0;
  }

  [[nodiscard]] Content prevailing() const {
    if (words > numbers + times) return Content::word;
    if (times > numbers) return Content::time;
    return numbers > 0 ? Content::number : Content::nothing;
  }
};

/// The cell as a name or a category.
[[nodiscard]] std::string text_of(const Cell& cell);

}  // namespace flockfit::data
