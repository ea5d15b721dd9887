#pragma once

#include <vector>

#include "data/matrix.hpp"
#include "solve/bound_kernel.hpp"

namespace flockfit::model {

/// Local corrections to a model of a large table. A point falls in the cell of its nearest anchor, as the kernel
/// measures distance, and each cell has a small LS-SVM of the rows in and around it.
struct Cells {
  struct Cell {
    /// Positions in `rows`.
    Indices members;
    /// A row for each member, and a column for each output.
    Matrix alpha;
    /// One for each output.
    Vector bias;
  };

  /// Scaled. There is an anchor for each cell, and none at all in a model without corrections.
  Matrix anchors;
  Matrix rows;
  std::vector<Cell> list;

  /// For scaled points. A point's result does not depend on the others.
  [[nodiscard]] Matrix correction(const solve::BoundKernel& kernel, const Matrix& points) const;
};

}  // namespace flockfit::model
