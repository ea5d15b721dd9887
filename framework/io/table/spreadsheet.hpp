// How spreadsheets count cells and days. It has no source file, so that the reader modules can use it too.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "data/times.hpp"
#include "io/table/cell_grid.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {

/// A place such as "D3", counted from 1. A part that is left out, as in "D" or "3", is 0.
struct CellAddress {
  std::size_t row = 0;
  std::size_t column = 0;
};

[[nodiscard]] inline std::optional<CellAddress> parse_address(std::string_view text) {
  constexpr std::size_t most_letters = 4;
  CellAddress address;
  std::size_t letters = 0;
  for (; letters < text.size() && !is_digit(text[letters]); ++letters) {
    const char lower = static_cast<char>(text[letters] | 0x20);
    if (lower < 'a' || lower > 'z' || letters == most_letters) return std::nullopt;
    address.column = address.column * 26 + (lower - 'a' + 1);
  }
  address.row = whole_number(text.substr(letters)).value_or(0);
  if (text.empty() || (letters < text.size() && address.row == 0)) return std::nullopt;
  return address;
}

/// "A" for column 0.
[[nodiscard]] inline std::string column_letters(std::size_t column) {
  return (column < 26 ? "" : column_letters(column / 26 - 1)) + static_cast<char>('A' + column % 26);
}

[[nodiscard]] inline bool contains(const CellRange& range, std::size_t row, std::size_t column) {
  return row >= range.first_row && row < range.end_row && column >= range.first_column && column < range.end_column;
}

/// The day number of 1 January 1970.
[[nodiscard]] constexpr double serial_of_1970(bool from_1904) {
  return from_1904 ? 24107 : 25569;
}

/// The time of a spreadsheet's day number, to the millisecond, or NaN. Less than one day is a time of day.
[[nodiscard]] inline double time_from_serial(double days, bool from_1904) {
  constexpr double year_10000 = 2958466;
  if (!(days >= 0 && days < year_10000)) return no_value;
  // Day 60 is 29 February 1900, which never was, so earlier days count from another start.
  const double day_of_1970 = serial_of_1970(from_1904) - (!from_1904 && days < 60 ? 1 : 0);
  return std::round((days < 1 ? days : days - day_of_1970) * seconds_per_day * 1000) / 1000;
}

}  // namespace flockfit::data
