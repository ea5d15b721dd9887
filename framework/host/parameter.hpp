#pragma once

#include <flockfit/abi.h>

#include <cstdint>
#include <string>

namespace flockfit::host {

/// A flockfit_parameter that owns its name.
struct Parameter {
  std::string name;
  std::uint32_t flags = 0;
  double low = 0;
  double high = 0;
  double start = 0;
  double minimum = 0;
  double maximum = 0;

  [[nodiscard]] bool has(std::uint32_t flag) const { return (flags & flag) != 0; }
  [[nodiscard]] bool is_fixed() const { return low == high; }

  [[nodiscard]] flockfit_parameter view() const {
    return {sizeof(flockfit_parameter), name.c_str(), flags, low, high, start, minimum, maximum};
  }
};

}  // namespace flockfit::host
