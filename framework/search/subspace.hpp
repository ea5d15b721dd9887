#pragma once

#include <span>
#include <vector>

#include "search/objective.hpp"

namespace flockfit::search {

/// The coordinates of a box that are free to move. Optimizers see only these.
class Subspace {
 public:
  explicit Subspace(const Box& whole);

  [[nodiscard]] const Box& box() const { return box_; }

  /// Appends the points to `out`, with the fixed coordinates inserted.
  void expand(std::span<const double> free, std::vector<double>& out) const;
  /// Appends the points to `out`, without the fixed coordinates.
  void reduce(std::span<const double> whole, std::vector<double>& out) const;

  /// The nearest point of this subspace.
  [[nodiscard]] Point project(std::span<const double> whole) const;

 private:
  Point fixed_;
  std::vector<std::size_t> free_;
  Box box_;
};

}  // namespace flockfit::search
