#include "data/groups.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "base/hash.hpp"
#include "data/samples.hpp"

namespace flockfit::data {
namespace {

// The bits of a cell, made equal for all NaNs and for 0 and -0.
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

// Indexed by the groups' numbers.
Indices group_sizes(const Indices& groups) {
  Indices sizes(groups.empty() ? 1 : std::ranges::max(groups) + 1);
  for (const std::size_t group : groups) ++sizes[group];
  return sizes;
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

Duplicates::Duplicates(const Matrix& x, const Vector& y) : firsts(first_equal_rows(x)) {
  for (std::size_t row = 0; row < firsts.size(); ++row) {
    if (firsts[row] == row) continue;
    ++count;
    copies += y[row] == y[firsts[row]] ? 1 : 0;
  }
}

Indices groups_of_labels(const std::vector<double>& labels) {
  Indices groups = first_equal_rows(Eigen::Map<const Vector>(labels.data(), std::ssize(labels)));
  for (std::size_t row = 0; row < groups.size(); ++row) {
    if (std::isnan(labels[row])) groups[row] = row;
  }
  return groups;
}

Indices groups_of_equal_rows(Indices firsts) {
  const Indices sizes = group_sizes(firsts);
  const std::size_t most = std::max<std::size_t>(firsts.size() / 10, 2);
  for (std::size_t row = 0; row < firsts.size(); ++row) {
    if (sizes[firsts[row]] > most) firsts[row] = row;
  }
  return firsts;
}

Indices groups_of_equal_neighbours(const Indices& firsts) {
  Indices runs = positions(0, firsts.size());
  for (std::size_t row = 1; row < runs.size(); ++row) {
    if (firsts[row] == firsts[row - 1]) runs[row] = runs[row - 1];
  }
  return groups_of_equal_rows(std::move(runs));
}

// Union-find, in which each row points to an earlier row of its group.
Indices joined_groups(const Indices& a, const Indices& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  Indices parents = a;
  const auto root_of = [&](std::size_t row) {
    while (parents[row] != row) row = parents[row] = parents[parents[row]];
    return row;
  };
  for (std::size_t row = 0; row < b.size(); ++row) {
    const std::size_t own = root_of(row);
    const std::size_t other = root_of(b[row]);
    parents[std::max(own, other)] = std::min(own, other);
  }
  for (std::size_t& parent : parents) parent = parents[parent];
  return parents;
}

Indices first_rows(const Indices& groups) {
  Indices unseen = group_sizes(groups);
  Indices rows;
  for (std::size_t row = 0; row < groups.size(); ++row) {
    if (unseen[groups[row]] > 0) rows.push_back(row);
    unseen[groups[row]] = 0;
  }
  return rows;
}

Indices lone_rows(const Indices& groups) {
  const Indices sizes = group_sizes(groups);
  Indices rows = positions(0, groups.size());
  std::erase_if(rows, [&](std::size_t row) { return sizes[groups[row]] > 1; });
  return rows;
}

bool are_mostly_alone(const Indices& groups) {
  return 2 * lone_rows(groups).size() >= groups.size();
}

std::size_t largest_group(const Indices& groups) {
  return std::ranges::max(group_sizes(groups));
}

double intraclass_correlation(const Indices& groups, const Vector& y) {
  const Indices sizes = group_sizes(groups);
  std::vector<double> means(sizes.size());
  for (std::size_t row = 0; row < groups.size(); ++row) means[groups[row]] += y[row] / sizes[groups[row]];
  double within = 0;
  for (std::size_t row = 0; row < groups.size(); ++row) within += std::pow(y[row] - means[groups[row]], 2);
  const double variance = (y.array() - y.mean()).square().sum() / (y.size() - 1);
  return 1 - within / (groups.size() - first_rows(groups).size()) / variance;
}

bool can_be_split(const Indices& groups) {
  constexpr std::size_t fewest_groups = 5;
  return first_rows(groups).size() >= fewest_groups && 2 * largest_group(groups) <= groups.size();
}

}  // namespace flockfit::data
