#include "io/table/cell_grid.hpp"

#include "base/error.hpp"
#include "io/table/limits.hpp"

namespace flockfit::data {

void RowChunk::prepare(std::size_t column, std::size_t size) {
  if (column >= stores_.size()) {
    limits::check_table(rows() + 1, column + 1);
    stores_.resize(column + 1);
  }
  ColumnStore& store = stores_[column];
  if (store.count > rows()) throw InputError("it holds two values for one cell. Save it again.");
  if (rows() >= store.capacity || store.used + size > store.room) enlarge(store, size);
  std::fill(store.entries + store.count, store.entries + rows(), Entry(store.used, CellKind::text));
  store.count = static_cast<std::uint32_t>(rows());
}

void RowChunk::enlarge(ColumnStore& store, std::size_t size) {
  // The estimate is capped, because one short line or one long cell says little about the rest.
  constexpr std::size_t longest_usual_cell = 24;
  const std::size_t most_rows_ahead = bytes_ < 96 * limits::mebibyte ? 8192 : 0;
  const std::size_t ahead = std::min(expected_rows_ + expected_rows_ / 16, most_rows_ahead) + 4;
  const std::size_t capacity = rows() < store.capacity ? store.capacity : std::max(rows() + ahead, rows() * 3 / 2);
  const std::size_t room = store.used + size <= store.room
                               ? store.room
                               : std::max(store.used + size + ahead * std::min(size + 1, longest_usual_cell),
                                          std::size_t{store.room} * 3 / 2);
  bytes_ += room - store.room;
  if (bytes_ > limits::unpacked_bytes) {
    throw InputError("its cells hold more than {} MiB, which is the limit. Save a part of it.",
                     limits::unpacked_bytes / limits::mebibyte);
  }
  // A column that grows moves to the heap, which unlike the arena takes back what the column leaves.
  const std::size_t block_size = capacity * sizeof(Entry) + room;
  auto owned = memory_ != nullptr && store.capacity == 0 ? nullptr : std::make_unique_for_overwrite<char[]>(block_size);
  auto* const entries = reinterpret_cast<Entry*>(owned ? owned.get() : memory_->allocate(block_size));
  auto* const bytes = reinterpret_cast<char*>(entries + capacity);
  std::copy_n(store.entries, store.count, entries);
  std::copy_n(store.bytes, store.used, bytes);
  store.entries = entries;
  store.bytes = bytes;
  store.owned = std::move(owned);
  store.capacity = static_cast<std::uint32_t>(capacity);
  store.room = static_cast<std::uint32_t>(room);
}

void RowChunk::end_row(RowPlace place) {
  if (!row_has_content_) {
    if (place.width > 1) empty_rows_.push_back(place.number);
    return;
  }
  row_has_content_ = false;
  places_.push_back(place);
  limits::check_table(rows(), stores_.size());
}

void CellGrid::append(RowChunk chunk, std::size_t rows_before) {
  for (const std::size_t number : chunk.empty_rows_) empty_rows_.push_back(number + rows_before);
  if (chunk.rows() == 0) return;
  for (RowPlace& place : chunk.places_) place.number += rows_before;
  columns_ = std::max(columns_, chunk.stores_.size());
  ends_.push_back(rows() + chunk.rows());
  chunks_.push_back(std::move(chunk));
  limits::check_table(rows(), columns_);
}

std::size_t CellGrid::chunk_of(std::size_t row) const {
  return std::ranges::upper_bound(ends_, row) - ends_.begin();
}

Cell CellGrid::at(std::size_t row, std::size_t column) const {
  const std::size_t chunk = chunk_of(row);
  return chunks_[chunk].at(row + chunks_[chunk].rows() - ends_[chunk], column);
}

RowPlace CellGrid::place(std::size_t row) const {
  const std::size_t chunk = chunk_of(row);
  return chunks_[chunk].places_[row + chunks_[chunk].rows() - ends_[chunk]];
}

std::size_t CellGrid::count_filled(std::size_t column, std::size_t first, std::size_t end, std::size_t most) const {
  std::size_t count = 0;
  scan(column, first, end, [&](std::size_t, const Cell& cell) { return cell.empty() || ++count < most; });
  return count;
}

CellGrid CellGrid::filtered(const std::function<bool(std::size_t)>& keeps, const CellRange& range) const {
  CellGrid result;
  std::size_t index = 0;
  for (const RowChunk& chunk : chunks_) {
    RowChunk kept;
    for (std::size_t row = 0; row < chunk.rows(); ++row, ++index) {
      const RowPlace place = chunk.places_[row];
      if (place.number <= range.first_row || place.number > range.end_row || !keeps(index)) continue;
      for (std::size_t column = range.first_column; column < std::min(range.end_column, columns_); ++column) {
        kept.put(column - range.first_column, chunk.at(row, column));
      }
      kept.end_row({place.number, std::clamp(place.width, range.first_column, range.end_column) - range.first_column});
    }
    result.append(std::move(kept), 0);
  }
  return result;
}

CellGrid CellGrid::transposed() const {
  RowChunk swapped;
  for (std::size_t column = 0; column < columns_; ++column) {
    scan(column, 0, rows(), [&](std::size_t row, const Cell& cell) {
      swapped.put(row, cell);
      return true;
    });
    swapped.end_row({.number = column + 1});
  }
  return CellGrid(std::move(swapped));
}

}  // namespace flockfit::data
