#include "tune/bounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "model/parameter_space.hpp"

namespace flockfit::tune {
namespace {

/// A value within this share of the range from a bound counts as lying on it.
constexpr double edge_width = 0.005;
/// The relative gain beyond a bound that is worth a warning.
constexpr double clear_gain = 0.002;

/// The value at this share of the range, which may lie outside it, as far as the parameter allows.
double allowed_at_share(const host::Parameter& parameter, double share) {
  double value = model::value_at_share(parameter, share);
  if (parameter.has(FLOCKFIT_WHOLE)) value = share < 0.5 ? std::floor(value) : std::ceil(value);
  return std::clamp(value, parameter.minimum, parameter.maximum);
}

/// -1 on the lower edge, 1 on the upper, and 0 elsewhere or where the range cannot grow.
int edge_of(const host::Parameter& parameter, double value) {
  if (parameter.is_fixed()) return 0;
  if (value <= allowed_at_share(parameter, edge_width) && parameter.low > parameter.minimum) return -1;
  return value >= allowed_at_share(parameter, 1 - edge_width) && parameter.high < parameter.maximum ? 1 : 0;
}

double beyond_edge(const host::Parameter& parameter, int edge, double share) {
  return allowed_at_share(parameter, edge < 0 ? -share : 1 + share);
}

}  // namespace

bool widen_ranges(model::Design& design, const model::Candidate& candidate) {
  bool widened = false;
  for (std::size_t k = 0; k < design.parameters.size(); ++k) {
    const host::Parameter& parameter = design.parameters[k];
    const int edge = edge_of(parameter, candidate.parameters[k]);
    if (edge == 0) continue;
    // The range doubles in width. On a logarithmic scale the bound moves by one to three decades, since a larger step
    // seldom leaves a solvable system.
    const double decades = model::spans_ratios(parameter) ? std::log10(parameter.high / parameter.low) : 1;
    const double end = beyond_edge(parameter, edge, std::clamp(decades, 1.0, 3.0) / decades);
    design.parameters.set_range(k, {edge < 0 ? end : parameter.low, edge < 0 ? parameter.high : end});
    widened = true;
  }
  return widened;
}

Notes limiting_bounds(const ModelObjective& objective, const model::Candidate& candidate, double score,
                      bool expanding) {
  const model::ParameterSpace& parameters = objective.design().parameters;
  // The evidence is a logarithm, so its differences are relative already.
  const double needed = clear_gain * (objective.metric() == model::Metric::evidence ? 1 : score);
  Notes warnings(parameters.size());
  parallel_for(parameters.size(), [&](std::size_t k) {
    const host::Parameter& parameter = parameters[k];
    const int edge = edge_of(parameter, candidate.parameters[k]);
    // A feature's own width reaches its edge whenever that feature hardly matters.
    if (edge == 0 || parameters.block_of(k).per_feature) return;
    model::Candidate probe = candidate;
    const double doubling = model::spans_ratios(parameter) ? 1 / std::log2(parameter.high / parameter.low) : 0.1;
    probe.parameters[k] = beyond_edge(parameter, edge, doubling);
    if (!(objective.score_of(probe).value < score - needed)) return;
    warnings[k] = fmt::format(
        "The best {0} is on its {1} bound, {2:g}, and the score is better beyond it. Widen parameters.{0}{3}.",
        parameter.name, edge < 0 ? "lower" : "upper", edge < 0 ? parameter.low : parameter.high,
        expanding ? "" : ", or set search.expand_bounds = true");
  });
  std::erase(warnings, "");
  return warnings;
}

}  // namespace flockfit::tune
