#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/parallel.hpp"

namespace flockfit::data {

/// Builds CSV in memory: `csv.row("step", "value"); csv.cell(1).cell(0.5).end_row();`.
class CsvWriter {
 public:
  /// The shortest text that reads back as the same number. NaN and infinities give an empty cell.
  CsvWriter& cell(double number);

  /// The same, but they give "NaN". It is for a cell that may be alone in its row: readers of CSV skip an empty line,
  /// which would shift every later row.
  CsvWriter& cell_or_nan(double number);

  template <std::integral Integer>
  CsvWriter& cell(Integer number) {
    return verbatim(std::to_string(number));
  }

  /// Quoted where needed. Text that a spreadsheet would run as a formula gets an apostrophe before it.
  CsvWriter& cell(std::string_view text);

  CsvWriter& cells(std::span<const double> numbers);
  CsvWriter& cells(std::span<const std::string> texts);

  void end_row();

  /// Adds these cells and ends the row.
  template <class... Cells>
  void row(const Cells&... values) {
    (cell(values), ...);
    end_row();
  }

  [[nodiscard]] const std::string& text() const { return text_; }

  /// Forgets the text and keeps its memory, for writing in pieces. Call it between rows.
  void clear() { text_.clear(); }

 private:
  CsvWriter& verbatim(std::string_view text);

  std::string text_;
  bool row_started_ = false;
};

/// Undoes the apostrophe that CsvWriter puts before a would-be formula.
[[nodiscard]] std::string_view without_formula_guard(std::string_view text);

/// Calls write_row(csv, index) for each row. Printing numbers is most of the work, so blocks of rows share the cores.
template <class WriteRow>
[[nodiscard]] std::string csv_rows(std::size_t count, const WriteRow& write_row, std::size_t block_size = 1024) {
  std::vector<CsvWriter> blocks((count + block_size - 1) / block_size);
  parallel_blocks(count, block_size, [&](std::size_t first, std::size_t size) {
    CsvWriter csv;
    for (std::size_t index = first; index < first + size; ++index) write_row(csv, index);
    blocks[first / block_size] = std::move(csv);
  });
  std::string text;
  for (const CsvWriter& block : blocks) text += block.text();
  return text;
}

}  // namespace flockfit::data
