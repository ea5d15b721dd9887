#pragma once

#include <cstddef>
#include <functional>

namespace flockfit::numerics {

/// Runs body(0) to body(count - 1), starting them in that order: `flockfit::parallel_for`, or `in_turn`. Every
/// operation gives the same bits with either, provided that the caller flushes denormals as `parallel_for` does.
using Loop = void (*)(std::size_t count, const std::function<void(std::size_t)>& body);

/// Asked often during a long operation, and from any thread, whether to give up. Once true it must stay true.
using Stop = std::function<bool()>;

inline void in_turn(std::size_t count, const std::function<void(std::size_t)>& body) {
  for (std::size_t index = 0; index < count; ++index) body(index);
}

}  // namespace flockfit::numerics
