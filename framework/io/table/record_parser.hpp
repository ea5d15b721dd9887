#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/table/cell_grid.hpp"
#include "io/table/deferred_error.hpp"

namespace flockfit::data {

/// The delimiter of a file with one column. A line never holds it: it is no byte of UTF-8.
inline constexpr char no_delimiter = '\xFF';

inline constexpr auto is_line_end = [](char letter) { return letter == '\n' || letter == '\r'; };

/// Splits UTF-8 text into rows of cells, by a lenient reading of RFC 4180. A quote opens a cell only at its start, and
/// closes it only before a delimiter or a line end. Blanks around a cell do not count. The delimiter ' ' stands for any
/// run of spaces and tabs.
///
/// It is written here because libcsv, which visits every byte, took a quarter of a whole prediction from a wide table.
class RecordParser {
 public:
  /// Without `quotes`, " is a character like any other.
  explicit RecordParser(char delimiter, bool quotes = true, CellMemory* memory = nullptr)
      : delimiter_(delimiter), quotes_(quotes), chunk_(memory) {}

  /// Parses whole lines, each with its line end.
  void feed(std::string_view lines);

  /// The bytes so far of a quoted cell that the last line left open, or 0.
  [[nodiscard]] std::size_t open_cell_size() const { return quoted_.size(); }

  /// The rows that have ended, empty ones included.
  [[nodiscard]] std::size_t rows_seen() const { return rows_seen_; }

  /// The number of the first row with a quoted cell that seems to swallow whole rows, as two stray quotes do; or 0.
  [[nodiscard]] std::size_t first_swallowing_row() const { return first_swallowing_row_; }

  /// Returns the finished rows, and restarts the row count. Throws InputError if they exceed a limit.
  [[nodiscard]] RowChunk take();

 private:
  void split_lines(std::string_view lines);
  /// Reads on from `start`, which is inside quotes. Returns the position of the delimiter or line end that follows the
  /// cell, or the text's size if the cell stays open.
  std::size_t read_quoted(std::string_view lines, std::size_t start);
  void add_cell(std::string_view cell, bool is_quoted);
  void end_row(char terminator);
  [[nodiscard]] bool swallows_rows() const;

  char delimiter_;
  bool quotes_;
  RowChunk chunk_;
  /// An error waits for `take`, since the caller may have guessed wrongly that the lines begin a row.
  DeferredError error_;
  /// The quoted cell that is being read.
  std::string quoted_;
  std::size_t rows_seen_ = 0;
  std::size_t column_ = 0;
  std::size_t first_swallowing_row_ = 0;
  /// The current row's last cell with a line break, untrimmed. Empty if it has none.
  std::string broken_cell_;
  std::size_t broken_column_ = 0;
  bool after_carriage_return_ = false;
};

}  // namespace flockfit::data
