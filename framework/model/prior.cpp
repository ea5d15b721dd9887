#include "model/prior.hpp"

#include <cmath>

namespace flockfit::model {

Penalty prior_penalty(const Design& design, const Candidate& candidate) {
  constexpr double units_in_range = 20;
  Penalty penalty{.gradient = std::vector<double>(candidate.parameters.size())};
  for (const ParameterBlock& block : design.parameters.blocks()) {
    Indices free;
    for (std::size_t k = 0; block.per_feature && k < block.size; ++k) {
      if (candidate.weights[k] != 0 && !design.parameters[block.first + k].is_fixed()) free.push_back(block.first + k);
    }
    double mean_log = 0;
    for (const std::size_t k : free) mean_log += std::log(candidate.parameters[k]) / static_cast<double>(free.size());
    for (const std::size_t k : free) {
      const host::Parameter& parameter = design.parameters[k];
      const bool logarithmic = spans_ratios(parameter);
      const auto on_scale = [&](double value) { return logarithmic ? std::log(value) : value; };
      const bool is_width = logarithmic && parameter.has(FLOCKFIT_WIDTH);
      const double unit = is_width ? 1 : (on_scale(parameter.high) - on_scale(parameter.low)) / units_in_range;
      const double centre = is_width ? mean_log : on_scale(value_at_share(parameter, 0.5));
      const double deviation = (on_scale(candidate.parameters[k]) - centre) / unit;
      penalty.value += design.prior * deviation * deviation;
      penalty.gradient[k] = 2 * design.prior * deviation / unit / (logarithmic ? candidate.parameters[k] : 1);
    }
  }
  return penalty;
}

}  // namespace flockfit::model
