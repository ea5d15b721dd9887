#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "data/no_value.hpp"
#include "data/read_options.hpp"

namespace flockfit::data {

/// Only spreadsheets and MATLAB files say that a cell is a number or a time.
enum class CellKind : std::uint8_t { text, number, time };

struct Cell {
  CellKind kind = CellKind::text;
  std::string_view text;
  double value = no_value;

  [[nodiscard]] bool empty() const { return kind == CellKind::text && text.empty(); }
};

/// What a cell appears to hold, judged alone. Delimiters and headers are detected from this.
enum class Content {
  nothing,
  missing,  ///< A word for a missing value.
  number,
  time,
  word
};

[[nodiscard]] Content content_of(const Cell& cell);

[[nodiscard]] constexpr bool is_value(Content content) {
  return content == Content::number || content == Content::time;
}

[[nodiscard]] constexpr Content content_for(ColumnType type) {
  if (type == ColumnType::number) return Content::number;
  return type == ColumnType::time ? Content::time : Content::word;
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

/// The cell's text, tidied for use as a name or a category.
[[nodiscard]] std::string text_of(const Cell& cell);

}  // namespace flockfit::data
