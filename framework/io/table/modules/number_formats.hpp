#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "io/table/container.hpp"

namespace flockfit::data {

/// A workbook stores dates, times and durations as numbers of days, and only a cell's format tells them apart.
/// .xls and .xlsx have the same formats.
class NumberFormats {
 public:
  enum class Kind : std::uint8_t { number, date, clock, duration };

  void count_from_1904() { from_1904_ = true; }

  /// Gives a format such as "yyyy-mm-dd" its number, which overrides a built-in one.
  void define(std::size_t format, std::string_view code);

  /// Styles are numbered as they are added, and after their formats are defined.
  void add_style(std::size_t format);

  /// The cell that this number is in this style. A time of day beyond one day is a duration, and marks its column.
  [[nodiscard]] Cell cell(double number, std::size_t style, std::size_t column, SheetFormatting& formatting) const;

  /// The same for the ISO 8601 text of a strict workbook. Text in any other form stays text.
  [[nodiscard]] Cell iso_cell(std::string_view text, std::size_t style, std::size_t column,
                              SheetFormatting& formatting) const;

 private:
  [[nodiscard]] Kind kind_of(std::size_t style) const { return style < styles_.size() ? styles_[style] : Kind::number; }
  [[nodiscard]] Cell cell_of_kind(double days, Kind kind, std::size_t column, SheetFormatting& formatting) const;

  std::map<std::size_t, Kind> defined_;
  std::vector<Kind> styles_;
  bool from_1904_ = false;
};

}  // namespace flockfit::data
