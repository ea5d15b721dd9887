#pragma once

#include <mutex>

#include "data/folds.hpp"
#include "data/scaling.hpp"
#include "model/design.hpp"
#include "model/kernel_matrix.hpp"

namespace flockfit::model {

/// One fold's rows, scaled once for all candidates. Leave-one-out and the evidence have a split that holds out nothing.
class Split {
 public:
  /// With `keeps_distances`, the first candidate that can use the rows' squared distances stores them for the others.
  Split(const data::Samples& samples, data::Fold fold, const data::Scaling& scaling, bool keeps_distances);

  /// The kernel among the training rows, and between the held rows and those.
  struct Matrices {
    KernelMatrix train;
    KernelMatrix held;
  };

  /// The training rows and then the held ones. Unless the setting takes every column as it is, they are in `buffer`.
  [[nodiscard]] flockfit_rows rows(const Setting& setting, Matrix& buffer) const;

  [[nodiscard]] Matrices matrices(const BoundKernel& kernel, const Setting& setting, Matrix& buffer) const;

  const data::Fold fold;
  const Vector train_y;
  const Vector held_y;

 private:
  Matrix rows_;
  bool keeps_distances_;
  mutable std::once_flag measured_;
  mutable numerics::Panels<double> train_distances_;
  mutable numerics::Panels<double> held_distances_;
};

}  // namespace flockfit::model
