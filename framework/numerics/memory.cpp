#include "numerics/memory.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace flockfit::numerics {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;

// Large blocks bypass malloc, which would keep each thread's freed blocks resident and so overrun the memory budget.
bool is_mapped(std::size_t bytes) {
  return bytes >= huge_page / 2;
}

}  // namespace

void* allocate(std::size_t bytes) {
  if (!is_mapped(bytes)) return ::operator new (bytes, std::align_val_t{cache_line});
  // A huge page takes one fault in place of 512, and spreads evenly over the cache. It must be aligned, so one more is
  // mapped, and the ends are cut off.
  const std::size_t size = round_up(bytes, huge_page);
  void* const mapped = mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::size_t before = round_up(address, huge_page) - address;
  char* const memory = static_cast<char*>(mapped) + before;
  if (before > 0) munmap(mapped, before);
  munmap(memory + size, huge_page - before);
  madvise(memory, size, MADV_HUGEPAGE);
  return memory;
}

void release(void* memory, std::size_t bytes) {
  if (!is_mapped(bytes)) return ::operator delete (memory, std::align_val_t{cache_line});
  munmap(memory, round_up(bytes, huge_page));
}

}  // namespace flockfit::numerics
