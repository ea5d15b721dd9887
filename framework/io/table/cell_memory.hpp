#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace flockfit::data {

/// An arena on huge pages for the cells of a large file. On the heap, their page faults take as long as parsing them.
/// Safe on many threads.
class CellMemory {
 public:
  /// Aligned for any number, and valid as long as this object. Throws std::bad_alloc.
  [[nodiscard]] char* allocate(std::size_t bytes);

 private:
  std::mutex mutex_;
  std::vector<std::shared_ptr<void>> blocks_;
  char* next_ = nullptr;
  std::size_t left_ = 0;
};

}  // namespace flockfit::data
