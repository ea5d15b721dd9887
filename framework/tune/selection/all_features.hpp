#pragma once

#include <memory>

#include "tune/calibration.hpp"

namespace flockfit::tune {

/// The baseline of a selection: its kernels and scalings, tuned on every feature, and calibrated on the same folds.
struct AllFeatures {
  /// `selected` is what the selection found. Its budget limits this search's.
  AllFeatures(const FitPlan& selecting, const search::Context& context, const Tuned& selected);

  [[nodiscard]] bool was_interrupted() const { return tuned.was_interrupted() || calibration.was_interrupted(); }

  /// The candidates point into it.
  std::shared_ptr<const FitPlan> plan;
  Tuned tuned;
  Calibration calibration;
};

}  // namespace flockfit::tune
