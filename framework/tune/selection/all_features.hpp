#pragma once

#include <memory>

#include "tune/calibration.hpp"

namespace flockfit::tune {

/// The baseline of a selection: its kernels and scalings, tuned on every feature, and calibrated on the same folds.
struct AllFeatures {
  /// `selected` is what the selection found. This search takes no more evaluations than that one did.
  AllFeatures(const FitPlan& selecting, const search::Context& context, const Tuned& selected);

  [[nodiscard]] bool was_interrupted() const { return tuned.was_interrupted() || calibration.was_interrupted(); }

  /// Owns the trials to which `tuned` and `calibration` point.
  std::shared_ptr<const FitPlan> plan;
  Tuned tuned;
  Calibration calibration;
};

}  // namespace flockfit::tune
