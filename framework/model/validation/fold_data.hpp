#pragma once

#include <mutex>

#include "data/folds.hpp"
#include "data/scaling.hpp"
#include "model/design.hpp"
#include "model/task.hpp"
#include "solve/kernel_operator.hpp"

namespace flockfit::model {

/// One fold's rows, scaled once for all candidates. Leave-one-out and the evidence have a fold that holds out nothing.
class FoldData {
 public:
  /// With `keeps_distances`, the first candidate that can use the rows' squared distances stores them for the others.
  FoldData(const data::Samples& samples, const data::Fold& fold, const data::InputMap& inputs,
           const Vector& class_weights, bool keeps_distances);

  /// The kernel among the training rows, and between the held rows and those.
  struct Operators {
    solve::KernelOperator train;
    solve::KernelOperator held;
  };

  /// The training rows and then the held ones. Unless the setting takes every column as it is, they are in `buffer`.
  [[nodiscard]] flockfit_rows rows(const Setting& setting, Matrix& buffer) const;

  [[nodiscard]] Operators operators(const solve::BoundKernel& kernel, const Setting& setting, Matrix& buffer) const;

  /// Whether the training rows, which must be the first rows of `other` too, have nearly the same distances there.
  [[nodiscard]] bool is_scaled_like(const FoldData& other) const;

  const Matrix train_y;
  const Matrix held_y;
  /// Of the training rows; empty if all weigh the same.
  const Vector weights;
  /// For the held rows, or for all rows if none are held.
  const Task task;

 private:
  Matrix rows_;
  bool keeps_distances_;
  mutable std::once_flag measured_;
  mutable solve::Panels train_distances_;
  mutable solve::Panels held_distances_;
};

}  // namespace flockfit::model
