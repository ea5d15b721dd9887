#pragma once

#include <flockfit/spec.hpp>

#include "data/matrix.hpp"

namespace flockfit::model {

/// The scale on which a term learns its target, and the way back from it.
struct TargetMap {
  Transform kind = Transform::none;
  /// Added before a logarithm, if there are zeros.
  double shift = 0;
  /// Beyond this output the way back is a straight line, so that no extrapolation explodes.
  double highest = 0;
  /// Taken back, a mean of logarithms or roots is too low. This is the factor, or for roots the addend, that mends it.
  double correction = 0;

  /// Whether each of these targets has a logarithm or root, if it needs one.
  [[nodiscard]] bool takes(const Matrix& y) const;

  /// Throws InputError unless it `takes` them.
  [[nodiscard]] Matrix forward(Matrix y) const;
  /// The exact inverse of `forward`.
  [[nodiscard]] Matrix undo(Matrix transformed) const;
  /// From a term's outputs to its predictions.
  [[nodiscard]] Matrix backward(Matrix outputs) const;

  /// Sets the correction from the out-of-sample outputs for some targets.
  void correct(const Matrix& y, const Matrix& outputs);
};

/// With no correction yet. Throws InputError if a target is negative.
[[nodiscard]] TargetMap learn_target_map(Transform kind, const Matrix& y);

}  // namespace flockfit::model
