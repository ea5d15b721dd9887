#pragma once

#include <flockfit/abi.h>

#include <flockfit/sizes.hpp>
#include <span>
#include <vector>

namespace flockfit::sdk {

/// A view of a point's coordinates. It does not own them.
using Coordinates = std::span<const double>;

/// The search space: bounds for each coordinate. The four vectors have the same length, which `add` maintains.
struct Box {
  std::vector<double> lower;
  std::vector<double> upper;
  /// FLOCKFIT_REAL, FLOCKFIT_INTEGER or FLOCKFIT_SWITCH.
  std::vector<int32_t> kinds;
  /// A switch is on where its coordinate is above its threshold. The other kinds ignore it.
  std::vector<double> thresholds;

  Box() = default;

  Box(std::size_t dimensions, double low, double high) {
    for (std::size_t j = 0; j < dimensions; ++j) add(low, high);
  }

  explicit Box(const flockfit_box& view) { append(copy_of(&view)); }

  void add(double low, double high, int32_t kind = FLOCKFIT_REAL, double threshold = 0) {
    lower.push_back(low);
    upper.push_back(high);
    kinds.push_back(kind);
    thresholds.push_back(threshold);
  }

  void append(const flockfit_box& other) {
    for (std::size_t j = 0; j < other.dimensions; ++j) {
      add(other.lower[j], other.upper[j], other.kinds != nullptr ? other.kinds[j] : FLOCKFIT_REAL,
          other.thresholds != nullptr ? other.thresholds[j] : 0);
    }
  }

  [[nodiscard]] std::size_t dimensions() const { return lower.size(); }
  [[nodiscard]] double width(std::size_t j) const { return upper[j] - lower[j]; }

  /// The box in the ABI's form. It points into this one, and is valid until that changes or is destroyed.
  [[nodiscard]] flockfit_box view() const {
    return {sizeof(flockfit_box), dimensions(), lower.data(), upper.data(), kinds.data(), thresholds.data()};
  }
};

}  // namespace flockfit::sdk
