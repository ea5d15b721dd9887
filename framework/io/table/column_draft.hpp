#pragma once

#include <optional>
#include <variant>

#include "base/text.hpp"
#include "io/table/conversions.hpp"
#include "io/table/headings.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// One column on its way from cells to values. It decides the column's type.
class ColumnDraft {
 public:
  ColumnDraft(const Heading& heading, ColumnCells cells) : heading_(&heading), cells_(cells) {}

  /// Converts the cells to the known type, or to that of most of them. 1,234 is taken for a thousand.
  void convert(std::optional<DateOrder> preferred, bool binding);
  void use_decimal_comma() { conversion_ = to_numbers(cells_, ','); }
  void use_words() { conversion_ = to_levels(cells_); }
  /// Among codes such as EU and APAC, NA is a code too.
  void keep_na_among_codes(Notes& notes);

  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&conversion_);
  }
  [[nodiscard]] const Heading& heading() const { return *heading_; }
  [[nodiscard]] const ColumnCells& cells() const { return cells_; }

  /// Gives up the values, and names the odd cells. Throws InputError if a known column holds something else.
  [[nodiscard]] Column finish(Notes& notes);

 private:
  [[nodiscard]] Content expected_content() const;
  void finish_numbers(NumberConversion& numbers, Column& column, Notes& notes) const;
  void finish_levels(LevelConversion& words, Column& column, Notes& notes) const;
  void name_odd_cells(const Conversion& conversion, std::string_view expected, Notes& notes) const;

  const Heading* heading_;
  ColumnCells cells_;
  std::variant<NumberConversion, TimeConversion, LevelConversion> conversion_;
  /// The words that made a category of a column with more numbers than words.
  CellTally words_among_numbers_;
};

}  // namespace flockfit::data
