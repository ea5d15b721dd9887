#include "data/equal_rows.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "base/hash.hpp"

namespace flockfit::data {
namespace {

// The same for all missing cells, and for 0 and -0.
std::uint64_t key_of_cell(double cell) {
  return std::isnan(cell) ? ~std::uint64_t{0} : std::bit_cast<std::uint64_t>(cell + 0.0);
}

template <class CellAt>
Indices find_equal_rows(std::size_t rows, Eigen::Index columns, const CellAt& cell_at) {
  std::vector<Hash> hashes(rows);
  for (Eigen::Index column = 0; column < columns; ++column) {
    for (std::size_t row = 0; row < rows; ++row) hashes[row].add(key_of_cell(cell_at(row, column)));
  }
  const auto are_equal = [&](std::size_t a, std::size_t b) {
    if (hashes[a].value() != hashes[b].value()) return false;
    for (Eigen::Index column = 0; column < columns; ++column) {
      if (key_of_cell(cell_at(a, column)) != key_of_cell(cell_at(b, column))) return false;
    }
    return true;
  };
  // A hash table with linear probing, which spares an allocation for each row. `rows` marks a free slot.
  Indices slots(2 * rows + 1, rows);
  Indices firsts(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    std::size_t slot = hashes[row].value() % slots.size();
    while (slots[slot] != rows && !are_equal(slots[slot], row)) slot = (slot + 1) % slots.size();
    if (slots[slot] == rows) slots[slot] = row;
    firsts[row] = slots[slot];
  }
  return firsts;
}

}  // namespace

Indices first_equal_rows(const Matrix& x) {
  return find_equal_rows(x.rows(), x.cols(), x);
}

std::size_t count_known_rows(const Matrix& old_x, const Vector& old_y, const Matrix& new_x, const Vector& new_y) {
  if (new_y.size() == 0) return 0;
  const std::size_t old_rows = old_y.size();
  const auto cell_at = [&](std::size_t row, Eigen::Index column) {
    if (column == old_x.cols()) return row < old_rows ? old_y[row] : new_y[row - old_rows];
    return row < old_rows ? old_x(row, column) : new_x(row - old_rows, column);
  };
  const Indices firsts = find_equal_rows(old_rows + new_y.size(), old_x.cols() + 1, cell_at);
  std::size_t known = 0;
  for (std::size_t row = old_rows; row < firsts.size(); ++row) known += firsts[row] < old_rows ? 1 : 0;
  return known;
}

Repeats::Repeats(const Matrix& x, const Vector& y) : firsts(first_equal_rows(x)) {
  for (std::size_t row = 0; row < firsts.size(); ++row) {
    if (firsts[row] == row) continue;
    ++count;
    copies += y[row] == y[firsts[row]] ? 1 : 0;
  }
}

}  // namespace flockfit::data
