#include "io/table/grid.hpp"

#include "base/error.hpp"
#include "io/table/limits.hpp"

namespace flockfit::data {

void Block::prepare(std::size_t column, std::size_t size) {
  if (column >= strips_.size()) {
    limits::check_table(rows() + 1, column + 1);
    strips_.resize(column + 1);
  }
  Strip& strip = strips_[column];
  if (strip.entries.size() > rows()) throw InputError("it holds two values for one cell. Save it again.");
  strip.entries.resize(rows(), Entry(strip.used, CellKind::text));
  if (strip.used + size <= strip.room) return;

  constexpr std::size_t least_room = 32;
  // A chunk of text leaves a few kilobytes in each strip, and every step on the way there is an allocation.
  const bool is_small = strip.room < 8192;
  if (is_small) strip.entries.reserve(4 * rows());
  const std::size_t room = std::max({strip.used + size, std::size_t{strip.room} * (is_small ? 8 : 3) / 2, least_room});
  bytes_ += room - strip.room;
  if (bytes_ > limits::unpacked_bytes) {
    throw InputError("its cells hold more than {} MiB, which is the limit. Save a part of it.",
                     limits::unpacked_bytes / limits::mebibyte);
  }
  auto larger = std::make_unique_for_overwrite<char[]>(room);
  std::copy_n(strip.bytes.get(), strip.used, larger.get());
  strip.bytes = std::move(larger);
  strip.room = static_cast<std::uint32_t>(room);
}

void Block::end_row(RowPlace place) {
  if (!row_has_content_) {
    if (place.width > 1) bare_rows_.push_back(place.number);
    return;
  }
  row_has_content_ = false;
  places_.push_back(place);
  limits::check_table(rows(), strips_.size());
}

void Grid::append(Block block, std::size_t rows_before) {
  for (const std::size_t number : block.bare_rows_) bare_rows_.push_back(number + rows_before);
  if (block.rows() == 0) return;
  for (RowPlace& place : block.places_) place.number += rows_before;
  columns_ = std::max(columns_, block.strips_.size());
  ends_.push_back(rows() + block.rows());
  blocks_.push_back(std::move(block));
  limits::check_table(rows(), columns_);
}

std::size_t Grid::block_of(std::size_t row) const {
  return std::ranges::upper_bound(ends_, row) - ends_.begin();
}

Cell Grid::at(std::size_t row, std::size_t column) const {
  const std::size_t block = block_of(row);
  return blocks_[block].at(row + blocks_[block].rows() - ends_[block], column);
}

RowPlace Grid::place(std::size_t row) const {
  const std::size_t block = block_of(row);
  return blocks_[block].places_[row + blocks_[block].rows() - ends_[block]];
}

std::size_t Grid::count_filled(std::size_t column, std::size_t first, std::size_t end, std::size_t most) const {
  std::size_t count = 0;
  scan(column, first, end, [&](std::size_t, const Cell& cell) { return cell.empty() || ++count < most; });
  return count;
}

Grid Grid::filtered(const std::function<bool(std::size_t)>& keeps, const CellRange& range) const {
  Grid result;
  std::size_t index = 0;
  for (const Block& block : blocks_) {
    Block kept;
    for (std::size_t row = 0; row < block.rows(); ++row, ++index) {
      const RowPlace place = block.places_[row];
      if (place.number <= range.first_row || place.number > range.end_row || !keeps(index)) continue;
      for (std::size_t column = range.first_column; column < std::min(range.end_column, columns_); ++column) {
        kept.put(column - range.first_column, block.at(row, column));
      }
      kept.end_row({place.number, std::clamp(place.width, range.first_column, range.end_column) - range.first_column});
    }
    result.append(std::move(kept), 0);
  }
  return result;
}

Grid Grid::cropped(const CellRange& range) const {
  return filtered([](std::size_t) { return true; }, range);
}

Grid Grid::transposed() const {
  Block turned;
  for (std::size_t column = 0; column < columns_; ++column) {
    scan(column, 0, rows(), [&](std::size_t row, const Cell& cell) {
      turned.put(row, cell);
      return true;
    });
    turned.end_row({.number = column + 1});
  }
  return Grid(std::move(turned));
}

}  // namespace flockfit::data
