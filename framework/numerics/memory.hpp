#pragma once

#include <cstddef>

#include "numerics/export.hpp"

namespace flockfit::numerics {

[[nodiscard]] constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

/// Memory aligned for any vector, on huge pages if it is large. Throws std::bad_alloc.
FLOCKFIT_NUMERICS_API void* allocate(std::size_t bytes);
FLOCKFIT_NUMERICS_API void release(void* memory, std::size_t bytes);

}  // namespace flockfit::numerics
