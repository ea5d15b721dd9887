#include "io/table/cell_memory.hpp"

#include <algorithm>
#include <utility>

#include "io/table/limits.hpp"
#include "numerics/memory.hpp"

namespace flockfit::data {

char* CellMemory::allocate(std::size_t bytes) {
  bytes = numerics::round_up(bytes, alignof(double));
  const std::scoped_lock lock(mutex_);
  if (bytes > left_) {
    const std::size_t size = std::max(bytes, 8 * limits::mebibyte);
    blocks_.emplace_back(numerics::allocate(size), [size](void* block) { numerics::release(block, size); });
    next_ = static_cast<char*>(blocks_.back().get());
    left_ = size;
  }
  left_ -= bytes;
  return std::exchange(next_, next_ + bytes);
}

}  // namespace flockfit::data
