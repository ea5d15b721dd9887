#pragma once

#include <cstddef>
#include <optional>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "io/table/cell.hpp"
#include "io/table/conversions.hpp"
#include "io/table/headings.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// Converts one column's cells to values, and decides its type.
class ColumnDraft {
 public:
  ColumnDraft(const Heading& heading, ColumnCells cells) : heading_(&heading), cells_(cells) {}

  /// Converts to the type known from training, or else to the commonest type. 1,234 is read as 1234 until
  /// `use_decimal_comma`.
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

  /// Moves the values into a Column, and notes unreadable cells. Throws InputError if a known column has the wrong
  /// type.
  [[nodiscard]] Column finish(Notes& notes);

 private:
  [[nodiscard]] Content expected_content() const;
  void finish_numbers(NumberConversion& numbers, Column& column, Notes& notes) const;
  void finish_levels(LevelConversion& words, Column& column, Notes& notes) const;
  void report_unreadable(const Conversion& conversion, std::string_view expected, Notes& notes) const;

  const Heading* heading_;
  ColumnCells cells_;
  std::variant<NumberConversion, TimeConversion, LevelConversion> conversion_;
  /// The words that made a category of a column with more numbers than words.
  CellTally words_among_numbers_;
};

/// Converts all columns, and detects the decimal mark and the date order from all of them together. It keeps both for
/// later pieces of a stream, which may be ambiguous by themselves.
class ColumnReader {
 public:
  /// With `is_new_data`, data.decimal and data.date_order come from the training file and apply only where this file is
  /// ambiguous, and only known columns cause notes and errors. Throws InputError for a wrong value of those keys.
  ColumnReader(const ReadOptions& options, bool is_new_data);

  /// Reads the rows [first, end). Throws InputError where cells are ambiguous.
  [[nodiscard]] std::vector<Column> read(const CellGrid& grid, const std::vector<Heading>& headings, std::size_t first,
                                         std::size_t end, char delimiter, Notes& notes);

  /// Stores the decimal mark and date order that were detected so far.
  void store_formats(ReadOptions& options) const;

 private:
  [[nodiscard]] bool matters(const ColumnDraft& draft) const;
  [[nodiscard]] static char mark_shown_by(const std::vector<ColumnDraft>& drafts);
  void choose_decimal_mark(ColumnDraft& draft, char shown_by_file, char delimiter) const;
  void choose_date_orders(std::vector<ColumnDraft>& drafts);

  MissingValues missing_;
  bool is_new_data_;
  /// 0 while it is unknown.
  char decimal_mark_ = 0;
  bool decimal_mark_binds_;
  std::optional<DateOrder> date_order_;
  bool date_order_binds_;
};

}  // namespace flockfit::data
