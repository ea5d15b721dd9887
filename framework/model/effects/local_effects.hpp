// Accumulated local effects (Apley and Zhu 2020). A row moves only to the nearest knots, and so stays on the data.
#pragma once

#include <vector>

#include "model/effects/probe.hpp"

namespace flockfit::model {

struct EffectCurve {
  std::size_t feature = 0;
  /// A number's quantiles, or the positions of a category's commonest levels.
  std::vector<double> knots;
  /// How far the prediction is from its mean: a row for each knot, and a column for each of the model's outputs.
  Matrix effects;
};

/// It has no knots if the feature takes just one value.
[[nodiscard]] EffectCurve effect_curve(const Probe& probe, std::size_t feature);

struct EffectMap {
  /// Some of each curve's knots.
  std::vector<double> first_knots;
  std::vector<double> second_knots;
  /// What the two do together, by the first's knot and then the second's. NaN where no row is near.
  Matrix effects;
};

/// For one of the model's outputs. Both curves have knots.
[[nodiscard]] EffectMap effect_map(const Probe& probe, const EffectCurve& first, const EffectCurve& second,
                                   std::size_t output);

}  // namespace flockfit::model
