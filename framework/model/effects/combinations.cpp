#include "model/effects/combinations.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <utility>

#include "base/random.hpp"

namespace flockfit::model {
namespace {

/// A hash of each row's values. That of several features is the sum of theirs.
using RowHashes = Eigen::Array<std::uint64_t, Eigen::Dynamic, 1>;

RowHashes hashes_of(const Matrix& x, Eigen::Index rows, std::size_t first, std::size_t end) {
  RowHashes hashes = RowHashes::Zero(rows);
  for (std::size_t j = first; j < end; ++j) {
    for (Eigen::Index row = 0; row < rows; ++row)
      hashes[row] += Random(std::bit_cast<std::uint64_t>(x(row, j)) + j, "").bits();
  }
  return hashes;
}

/// Sorted. Empty if they are so many that a row's is seldom repeated.
std::vector<std::uint64_t> few_distinct(const RowHashes& hashes) {
  std::vector<std::uint64_t> distinct;
  for (const std::uint64_t hash : hashes) {
    const auto place = std::ranges::lower_bound(distinct, hash);
    if (place == distinct.end() || *place != hash) distinct.insert(place, hash);
    if (std::ssize(distinct) > hashes.size() / 4) return {};
  }
  return distinct;
}

/// Whether a row that takes another value of the feature mostly gets a combination that no row has.
bool breaks_combinations(const RowHashes& feature, const RowHashes& all, const std::vector<std::uint64_t>& seen) {
  int balance = 0;
  for (Eigen::Index row = 1; row < all.size(); ++row) {
    if (feature[row] == feature[row - 1]) continue;
    balance += std::ranges::binary_search(seen, all[row] - feature[row] + feature[row - 1]) ? -1 : 1;
  }
  return balance > 0;
}

}  // namespace

std::vector<bool> in_fixed_combinations(const Matrix& x, const Indices& ends) {
  constexpr std::size_t most_features = 64;
  constexpr Eigen::Index most_rows = 512;
  struct Discrete {
    std::size_t feature;
    RowHashes hashes;
    std::size_t values;
  };
  std::vector<Discrete> left;
  std::vector<bool> fixed(ends.size() - 1);
  for (std::size_t k = 0; k < fixed.size() && left.size() < most_features; ++k) {
    RowHashes hashes = hashes_of(x, std::min(x.rows(), most_rows), ends[k], ends[k + 1]);
    if (const std::size_t values = few_distinct(hashes).size(); values > 1)
      left.push_back({k, std::move(hashes), values});
  }
  std::ranges::stable_sort(left, std::greater{}, &Discrete::values);
  // A group starts with the feature of the most values, and takes in every other that leaves its combinations few.
  while (!left.empty()) {
    std::vector<Discrete> group;
    RowHashes together = RowHashes::Zero(left.front().hashes.size());
    for (Discrete& one : std::exchange(left, {})) {
      const bool joins = !few_distinct(together + one.hashes).empty();
      if (joins) together += one.hashes;
      (joins ? group : left).push_back(std::move(one));
    }
    const std::vector<std::uint64_t> seen = few_distinct(together);
    for (const Discrete& one : group) fixed[one.feature] = breaks_combinations(one.hashes, together, seen);
  }
  return fixed;
}

}  // namespace flockfit::model
