#pragma once

#include <cstdint>

#include "data/matrix.hpp"

namespace flockfit::tune {

/// Equal blocks of neighbouring rows. The sum of their evidences takes linear time, and sees the short distances that a
/// random sample of the rows would hide.
struct Blocks {
  /// Positions among the points, one block after another.
  Indices rows;
  std::size_t size = 0;
};

/// Cuts the points by a k-d tree into blocks of at most `block_rows`, and draws enough of them for `most_rows`. Fewer
/// points than there are blocks are left over.
///
/// `keys` is empty, or is equal for points that give each other away. No two of those then share a block: each key's
/// first points are cut into blocks, then their second ones, and so on for as long as there are enough.
[[nodiscard]] Blocks neighbourhoods(const Matrix& points, const std::vector<double>& keys, std::size_t block_rows,
                                    std::size_t most_rows, std::uint64_t seed);

}  // namespace flockfit::tune
