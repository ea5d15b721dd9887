// Places within a parameter's range, on the scale on which it is searched.
#pragma once

#include <cmath>

#include "host/parameter.hpp"

namespace flockfit::study {

[[nodiscard]] inline bool spans_ratios(const host::Parameter& parameter) {
  return parameter.has(FLOCKFIT_LOGARITHMIC) && parameter.low > 0;
}

/// `low` at 0 and `high` at 1. The share may lie beyond those.
[[nodiscard]] inline double value_at_share(const host::Parameter& parameter, double share) {
  return spans_ratios(parameter) ? parameter.low * std::pow(parameter.high / parameter.low, share)
                                 : std::lerp(parameter.low, parameter.high, share);
}

/// The same, rounded if the parameter is a whole number.
[[nodiscard]] inline double rounded_at_share(const host::Parameter& parameter, double share) {
  const double value = value_at_share(parameter, share);
  return parameter.has(FLOCKFIT_WHOLE) ? std::round(value) : value;
}

}  // namespace flockfit::study
