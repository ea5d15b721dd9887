#include "model/parameter_space.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"

namespace flockfit::model {
namespace {

void require_allowed(const host::Parameter& parameter, const std::string& key, Range range) {
  if (range.low > range.high) {
    throw InputError("parameters.{} = [{}, {}] is backwards; put the lower bound first", key, range.low, range.high);
  }
  for (const double value : {range.low, range.high}) {
    if (!std::isfinite(value)) throw InputError("parameters.{} cannot be {}; give a finite number", key, value);
    if (value <= 0 && parameter.minimum > 0) {
      throw InputError("parameters.{} cannot be {}; it must be above 0", key, value);
    }
    if (value < parameter.minimum || value > parameter.maximum) {
      throw InputError("parameters.{} cannot be {}; it must be at {} {}", key, value,
                       value < parameter.minimum ? "least" : "most",
                       std::clamp(value, parameter.minimum, parameter.maximum));
    }
    if (parameter.has(FLOCKFIT_WHOLE) && value != std::round(value)) {
      throw InputError("parameters.{} cannot be {}; it must be a whole number", key, value);
    }
  }
}

/// A range for one feature's value overrides the range for its block.
void apply_range(const Ranges& ranges, const ParameterBlock& block, host::Parameter& parameter) {
  auto found = ranges.find(parameter.name);
  if (found == ranges.end()) found = ranges.find(block.name);
  if (found == ranges.end()) return;
  const Range range = found->second;
  require_allowed(parameter, found->first, range);
  parameter.low = range.low;
  parameter.high = range.high;
  if (range.low <= 0) parameter.flags &= ~std::uint32_t{FLOCKFIT_LOGARITHMIC};
  if (range.low <= parameter.start && parameter.start <= range.high) return;
  const double middle = parameter.has(FLOCKFIT_LOGARITHMIC) ? std::sqrt(range.low) * std::sqrt(range.high)
                                                            : range.low / 2 + range.high / 2;
  parameter.start = std::clamp(parameter.has(FLOCKFIT_WHOLE) ? std::round(middle) : middle, range.low, range.high);
}

}  // namespace

ParameterSpace::ParameterSpace(const host::Parameter& ridge, std::span<const host::Parameter> kernel,
                               std::span<const data::Feature> features, const Ranges& ranges) {
  const auto add_block = [&](const host::Parameter& parameter) {
    const bool per_feature = parameter.has(FLOCKFIT_PER_FEATURE);
    blocks_.push_back({parameter.name, per_feature, flat_.size(), per_feature ? features.size() : 1});
    for (std::size_t k = 0; k < blocks_.back().size; ++k) {
      flat_.push_back(parameter);
      if (per_feature) flat_.back().name += "[" + features[k].name + "]";
      apply_range(ranges, blocks_.back(), flat_.back());
    }
  };
  add_block(ridge);
  std::ranges::for_each(kernel, add_block);
}

const ParameterBlock& ParameterSpace::block_of(std::size_t position) const {
  return *std::prev(std::ranges::upper_bound(blocks_, position, {}, &ParameterBlock::first));
}

void ParameterSpace::set_range(std::size_t position, Range range) {
  flat_[position].low = range.low;
  flat_[position].high = range.high;
}

void ParameterSpace::set_start(std::size_t position, double start) {
  flat_[position].start = std::clamp(start, flat_[position].low, flat_[position].high);
}

std::size_t ParameterSpace::searched() const {
  return flat_.size() - std::ranges::count_if(flat_, &host::Parameter::is_fixed);
}

std::size_t ParameterSpace::degrees_of_freedom() const {
  std::size_t singles = 0;
  std::set<std::size_t> features;
  for (const ParameterBlock& block : blocks_) {
    for (std::size_t k = 0; k < block.size; ++k) {
      if (flat_[block.first + k].is_fixed()) continue;
      if (block.per_feature) {
        features.insert(k);
      } else {
        ++singles;
      }
    }
  }
  return singles + features.size();
}

bool spans_ratios(const host::Parameter& parameter) {
  return parameter.has(FLOCKFIT_LOGARITHMIC) && parameter.low > 0;
}

double value_at_share(const host::Parameter& parameter, double share) {
  return spans_ratios(parameter) ? parameter.low * std::pow(parameter.high / parameter.low, share)
                                 : std::lerp(parameter.low, parameter.high, share);
}

double share_at_value(const host::Parameter& parameter, double value) {
  return spans_ratios(parameter) ? std::log(value / parameter.low) / std::log(parameter.high / parameter.low)
                                 : (value - parameter.low) / (parameter.high - parameter.low);
}

double rounded_at_share(const host::Parameter& parameter, double share) {
  const double value = value_at_share(parameter, share);
  return parameter.has(FLOCKFIT_WHOLE) ? std::round(value) : value;
}

}  // namespace flockfit::model
