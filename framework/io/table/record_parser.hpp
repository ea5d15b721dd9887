#pragma once

#include <csv.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "io/table/cell_grid.hpp"
#include "io/table/deferred_error.hpp"

namespace flockfit::data {

/// The delimiter of a file with one column. A line never holds it: it is no byte of UTF-8.
inline constexpr char no_delimiter = '\xFF';

/// Splits UTF-8 text into rows of cells with libcsv. The delimiter ' ' stands for any run of spaces and tabs.
class RecordParser {
 public:
  /// Without `quotes`, " is a character like any other.
  explicit RecordParser(char delimiter, bool quotes = true);
  ~RecordParser() { csv_free(&parser_); }
  RecordParser(const RecordParser&) = delete;
  RecordParser& operator=(const RecordParser&) = delete;

  /// Parses whole lines.
  void feed(std::string_view lines);

  /// The bytes so far of a quoted cell that the last line left open, or 0.
  [[nodiscard]] std::size_t open_cell_size() const { return parser_.entry_pos; }

  /// The rows that have ended, empty ones included.
  [[nodiscard]] std::size_t rows_seen() const { return rows_seen_; }

  /// The number of the first row with a quoted cell that seems to swallow whole rows, as two stray quotes do; or 0.
  [[nodiscard]] std::size_t first_swallowing_row() const { return first_swallowing_row_; }

  /// Returns the finished rows, and restarts the row count. Throws InputError if they exceed a limit.
  [[nodiscard]] RowChunk take();

 private:
  void add_cell(const char* text, std::size_t size);
  void end_row(int terminator);
  [[nodiscard]] bool swallows_rows() const;

  csv_parser parser_{};
  char delimiter_;
  RowChunk chunk_;
  DeferredError error_;
  std::size_t rows_seen_ = 0;
  std::size_t column_ = 0;
  std::size_t first_swallowing_row_ = 0;
  /// The current row's last cell with a line break, untrimmed. Empty if it has none.
  std::string broken_cell_;
  std::size_t broken_column_ = 0;
  bool has_seen_quotes_ = false;
  bool after_carriage_return_ = false;
};

}  // namespace flockfit::data
