#pragma once

#include <span>
#include <vector>

#include "search/objective.hpp"

namespace flockfit::search {

/// The coordinates of a box that are free to move. Optimizers see only these.
class Subspace {
 public:
  /// If `rounds`, integer coordinates are rounded. Their bounds are then widened by 0.5, so that the lowest and the
  /// highest value are as likely as the others.
  Subspace(const Box& whole, bool rounds);

  [[nodiscard]] const Box& box() const { return box_; }

  /// Appends the points to `out`, with the fixed coordinates inserted and the integers rounded.
  void expand(std::span<const double> free, std::vector<double>& out) const;
  /// Appends the points to `out`, without the fixed coordinates.
  void reduce(std::span<const double> whole, std::vector<double>& out) const;

  /// The nearest point of this subspace.
  [[nodiscard]] Point project(std::span<const double> whole) const;

 private:
  Box whole_;
  bool rounds_;
  std::vector<std::size_t> free_;
  Box box_;
};

}  // namespace flockfit::search
