#pragma once

#include <vector>

#include "experiments/optimize/linear.hpp"
#include "experiments/optimize/quantities.hpp"

namespace flockfit::experiments {

/// A model's applicability domain: the region that its training rows cover. Distances are Mahalanobis distances, so a
/// step against the correlations of the inputs is a long one. A setting is inside if it is no further from the centre
/// than the furthest row, and as near to some row as 95% of the rows are to their nearest neighbour.
class Support {
 public:
  Support(const Quantities& quantities, const ModelPart& part);

  struct Place {
    /// The nearest of the part's rows.
    Eigen::Index nearest = 0;
    /// 0 at a real row, 1 at the edge of the region, and more outside it.
    double distance = 0;
  };

  [[nodiscard]] Place locate(const Vector& setting) const;

  /// Equations that all rows meet, as when the shares of a recipe add up. The region is a thin sheet around them.
  [[nodiscard]] const std::vector<Linear>& equations() const { return equations_; }

 private:
  [[nodiscard]] Eigen::ArrayXd squared_distances(const Vector& whitened, const Vector& levels) const;

  /// Positions among the inputs.
  Indices numbers_;
  Indices categories_;
  Vector mean_;
  Matrix whitening_;
  Matrix whitened_rows_;
  Matrix row_levels_;
  double furthest_ = 0;
  double radius_ = 0;
  std::vector<Linear> equations_;
};

}  // namespace flockfit::experiments
