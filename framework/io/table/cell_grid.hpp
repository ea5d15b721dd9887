// A file's cells before anything is known of headers and types. Every format is read into a CellGrid.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "io/table/cell.hpp"
#include "io/table/cell_memory.hpp"

namespace flockfit::data {

/// A row's position and width in its file.
struct RowPlace {
  /// From 1, as a spreadsheet shows it.
  std::size_t number = 0;
  /// How many cells a row of text has, empty ones included. 0 in other formats.
  std::size_t width = 0;
};

/// Consecutive rows, stored by column because that is how they are converted. Rows without any content are not kept.
class RowChunk {
 public:
  RowChunk() = default;
  /// Each column begins in `memory`, unless that is null. It must outlive the chunk.
  explicit RowChunk(CellMemory* memory) : memory_(memory) {}

  /// Sets a cell of the row that is being built. Throws InputError beyond the limits.
  [[gnu::always_inline]] void put(std::size_t column, const Cell& cell) {
    const std::string_view bytes =
        cell.kind == CellKind::text ? cell.text
                                    : std::string_view(reinterpret_cast<const char*>(&cell.value), sizeof cell.value);
    if (bytes.empty()) return;
    if (column >= stores_.size() || !stores_[column].can_take(rows(), bytes.size())) prepare(column, bytes.size());
    ColumnStore& store = stores_[column];
    char* const place = store.bytes + store.used;
    store.used += bytes.size();
    store.entries[store.count++] = {store.used, cell.kind};
    std::memcpy(place, bytes.data(), bytes.size());
    row_has_content_ = true;
  }

  void end_row(RowPlace place);

  /// An estimate of the rows to come, from the current one on. It saves growing each column in many steps.
  void expect_rows(std::size_t count) { expected_rows_ = count; }

  [[nodiscard]] std::size_t rows() const { return places_.size(); }

  [[nodiscard]] Cell at(std::size_t row, std::size_t column) const { return view(column).at(row); }

 private:
  friend class CellGrid;

  /// The end offset of a cell's bytes and its kind, packed into 32 bits.
  class Entry {
   public:
    Entry(std::uint32_t end, CellKind kind) : bits_(end << 2 | static_cast<std::uint32_t>(kind)) {}
    [[nodiscard]] std::size_t end() const { return bits_ >> 2; }
    [[nodiscard]] CellKind kind() const { return static_cast<CellKind>(bits_ & 3); }

   private:
    std::uint32_t bits_;
  };

  /// One column. It ends at its last cell with content.
  struct ColumnStore {
    /// One block holds `capacity` entries, and then `room` bytes.
    Entry* entries = nullptr;
    char* bytes = nullptr;
    std::uint32_t count = 0;
    std::uint32_t capacity = 0;
    std::uint32_t used = 0;
    std::uint32_t room = 0;
    /// That block, if it is on the heap.
    std::unique_ptr<char[]> owned;

    [[nodiscard]] bool can_take(std::size_t row, std::size_t size) const {
      return count == row && count < capacity && used + size <= room;
    }
  };

  struct ColumnView {
    const char* bytes = nullptr;
    std::span<const Entry> entries;

    [[nodiscard]] Cell at(std::size_t row) const {
      if (row >= entries.size()) return {};
      const std::size_t start = row == 0 ? 0 : entries[row - 1].end();
      Cell cell{.kind = entries[row].kind()};
      if (cell.kind == CellKind::text) {
        cell.text = {bytes + start, entries[row].end() - start};
      } else {
        std::memcpy(&cell.value, bytes + start, sizeof cell.value);
      }
      return cell;
    }
  };

  [[nodiscard]] ColumnView view(std::size_t column) const {
    if (column >= stores_.size()) return {};
    return {stores_[column].bytes, {stores_[column].entries, stores_[column].count}};
  }

  /// Pads a column up to the current row, and makes room for a cell of `size` bytes.
  void prepare(std::size_t column, std::size_t size);
  void enlarge(ColumnStore& store, std::size_t size);

  CellMemory* memory_ = nullptr;
  std::vector<ColumnStore> stores_;
  std::vector<RowPlace> places_;
  std::vector<std::size_t> empty_rows_;
  std::size_t bytes_ = 0;
  std::size_t expected_rows_ = 0;
  bool row_has_content_ = false;
};

/// Rows and columns that are kept, from 0 and as a spreadsheet counts them. The ends are not included.
struct CellRange {
  std::size_t first_row = 0;
  std::size_t first_column = 0;
  std::size_t end_row = std::numeric_limits<std::size_t>::max();
  std::size_t end_column = std::numeric_limits<std::size_t>::max();
};

class CellGrid {
 public:
  CellGrid() = default;
  explicit CellGrid(RowChunk chunk) { append(std::move(chunk), 0); }

  /// `rows_before` is added to the chunk's row numbers.
  void append(RowChunk chunk, std::size_t rows_before);

  [[nodiscard]] std::size_t rows() const { return ends_.empty() ? 0 : ends_.back(); }

  /// Up to the last column with content.
  [[nodiscard]] std::size_t columns() const { return columns_; }

  [[nodiscard]] Cell at(std::size_t row, std::size_t column) const;
  [[nodiscard]] RowPlace place(std::size_t row) const;

  /// Calls visit(row, cell) for the rows [first, end) of a column, while it returns true.
  template <class Visit>
  void scan(std::size_t column, std::size_t first, std::size_t end, const Visit& visit) const {
    for (std::size_t chunk = chunk_of(first), row = first; row < end; ++chunk) {
      const std::size_t start = ends_[chunk] - chunks_[chunk].rows();
      const RowChunk::ColumnView cells = chunks_[chunk].view(column);
      for (const std::size_t stop = std::min(end, ends_[chunk]); row < stop; ++row) {
        if (!visit(row, cells.at(row - start))) return;
      }
    }
  }

  /// The first row in [first, end) whose place passes the test, or `end`.
  template <class Test>
  [[nodiscard]] std::size_t find_place(std::size_t first, std::size_t end, const Test& test) const {
    for (std::size_t chunk = chunk_of(first), row = first; row < end; ++chunk) {
      const std::size_t start = ends_[chunk] - chunks_[chunk].rows();
      for (const std::size_t stop = std::min(end, ends_[chunk]); row < stop; ++row) {
        if (test(chunks_[chunk].places_[row - start])) return row;
      }
    }
    return end;
  }

  /// Counts the cells with content in the rows [first, end) of a column, and stops at `most`.
  [[nodiscard]] std::size_t count_filled(std::size_t column, std::size_t first, std::size_t end,
                                         std::size_t most) const;

  /// The rows whose index passes the test, as far as they lie in the range.
  [[nodiscard]] CellGrid filtered(const std::function<bool(std::size_t row)>& keeps, const CellRange& range = {}) const;
  [[nodiscard]] CellGrid transposed() const;

  /// Returns and clears the numbers of the rows that held only delimiters.
  [[nodiscard]] std::vector<std::size_t> take_empty_rows() { return std::exchange(empty_rows_, {}); }

 private:
  [[nodiscard]] std::size_t chunk_of(std::size_t row) const;

  std::vector<RowChunk> chunks_;
  /// The number of rows up to the end of each chunk.
  std::vector<std::size_t> ends_;
  std::size_t columns_ = 0;
  std::vector<std::size_t> empty_rows_;
};

}  // namespace flockfit::data
