#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "data/read_options.hpp"
#include "io/table/byte_input.hpp"
#include "io/table/cell_grid.hpp"
#include "io/table/record_parser.hpp"

namespace flockfit::data {

/// Turns the bytes of delimited text into rows, as they come. Throws InputError.
class DelimitedText {
 public:
  explicit DelimitedText(const ReadOptions& options);

  /// Takes the whole characters from `bytes`.
  void add(std::string& bytes, bool last);

  /// Whether the lines so far include a data row of at least `width` cells, after any titles and header.
  [[nodiscard]] bool reaches_data(std::size_t width) const;

  /// Whether there is enough text to keep several threads busy.
  [[nodiscard]] bool has_a_batch() const;

  /// Adds the complete rows to the grid. The first call chooses the delimiter. Any `memory` must outlive the grid and
  /// this object.
  void parse(CellGrid& grid, CellMemory* memory = nullptr);

  /// Sets `row_labels` if it is unset and the first rows begin with quotes, as R writes them.
  [[nodiscard]] ReadOptions with_detected_row_labels(ReadOptions options) const;

  [[nodiscard]] char delimiter() const { return delimiter_; }

 private:
  [[nodiscard]] std::string_view whole_lines() const;
  [[nodiscard]] char choose_delimiter(std::string_view& lines) const;

  Decoder decoder_;
  std::string delimiter_name_;
  std::optional<bool> quotes_;
  char delimiter_ = 0;
  bool began_with_quotes_ = false;
  bool ended_ = false;
  /// Decoded and not yet parsed.
  std::string text_;
  std::size_t rows_before_ = 0;
  /// The parser of the lines before `text_`, while they end inside a quoted cell.
  std::unique_ptr<RecordParser> open_;
};

}  // namespace flockfit::data
