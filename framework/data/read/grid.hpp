// A file's cells before anything is known of headers and types. Every format is read into a Grid.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "data/read/cell.hpp"

namespace flockfit::data {

/// Where a row stands in its file.
struct RowPlace {
  /// From 1, as a spreadsheet shows it.
  std::size_t number = 0;
  /// How many cells a row of text has, empty ones included. 0 in other formats.
  std::size_t width = 0;
};

/// Consecutive rows, stored by column because that is how they are converted. Rows without any content are not kept.
class Block {
 public:
  /// Sets a cell of the row that is being built. Throws InputError beyond the limits.
  void put(std::size_t column, const Cell& cell);
  void end_row(RowPlace place);

  [[nodiscard]] std::size_t rows() const { return places_.size(); }

  [[nodiscard]] Cell at(std::size_t row, std::size_t column) const {
    if (column >= strips_.size() || row >= strips_[column].entries.size()) return {};
    const Strip& strip = strips_[column];
    const std::size_t start = row == 0 ? 0 : strip.entries[row - 1].end;
    const Entry entry = strip.entries[row];
    Cell cell{.kind = static_cast<CellKind>(entry.kind)};
    if (cell.kind == CellKind::text) {
      cell.text = {strip.bytes.data() + start, entry.end - start};
    } else {
      std::memcpy(&cell.value, strip.bytes.data() + start, sizeof cell.value);
    }
    return cell;
  }

 private:
  friend class Grid;

  struct Entry {
    std::uint32_t end : 30;
    std::uint32_t kind : 2;
  };
  /// One column. It ends at its last cell with content.
  struct Strip {
    std::string bytes;
    std::vector<Entry> entries;
  };

  std::vector<Strip> strips_;
  std::vector<RowPlace> places_;
  std::size_t text_bytes_ = 0;
  bool row_has_content_ = false;
};

/// Rows and columns that are kept, from 0 and as a spreadsheet counts them. The ends are not included.
struct CellRange {
  std::size_t first_row = 0;
  std::size_t first_column = 0;
  std::size_t end_row = std::numeric_limits<std::size_t>::max();
  std::size_t end_column = std::numeric_limits<std::size_t>::max();
};

class Grid {
 public:
  Grid() = default;
  explicit Grid(Block block) { append(std::move(block), 0); }

  /// `rows_before` is added to the block's row numbers.
  void append(Block block, std::size_t rows_before);

  [[nodiscard]] std::size_t rows() const { return ends_.empty() ? 0 : ends_.back(); }

  /// Up to the last column with content.
  [[nodiscard]] std::size_t columns() const { return columns_; }

  [[nodiscard]] Cell at(std::size_t row, std::size_t column) const;
  [[nodiscard]] RowPlace place(std::size_t row) const;

  /// Calls visit(row, cell) for the rows [first, end) of a column, while it returns true.
  template <class Visit>
  void scan(std::size_t column, std::size_t first, std::size_t end, const Visit& visit) const {
    for (std::size_t block = block_of(first), row = first; row < end; ++block) {
      const std::size_t start = ends_[block] - blocks_[block].rows();
      for (const std::size_t stop = std::min(end, ends_[block]); row < stop; ++row) {
        if (!visit(row, blocks_[block].at(row - start, column))) return;
      }
    }
  }

  /// The first row in [first, end) whose place passes the test, or `end`.
  template <class Test>
  [[nodiscard]] std::size_t find_place(std::size_t first, std::size_t end, const Test& test) const {
    for (std::size_t block = block_of(first), row = first; row < end; ++block) {
      const std::size_t start = ends_[block] - blocks_[block].rows();
      for (const std::size_t stop = std::min(end, ends_[block]); row < stop; ++row) {
        if (test(blocks_[block].places_[row - start])) return row;
      }
    }
    return end;
  }

  /// Counts the cells with content in the rows [first, end) of a column, and stops at `most`.
  [[nodiscard]] std::size_t count_filled(std::size_t column, std::size_t first, std::size_t end,
                                         std::size_t most) const;

  /// The rows whose index passes the test, as far as they lie in the range.
  [[nodiscard]] Grid filtered(const std::function<bool(std::size_t row)>& keeps, const CellRange& range = {}) const;
  [[nodiscard]] Grid cropped(const CellRange& range) const;
  [[nodiscard]] Grid transposed() const;

 private:
  [[nodiscard]] std::size_t block_of(std::size_t row) const;

  std::vector<Block> blocks_;
  /// The number of rows up to the end of each block.
  std::vector<std::size_t> ends_;
  std::size_t columns_ = 0;
};

}  // namespace flockfit::data
