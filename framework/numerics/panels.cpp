#include "numerics/panels.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <new>

#include "numerics/simd.hpp"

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

void round_to_float(const Panels<double>& matrix, Panels<float>& rounded) {
  using Half __attribute__((vector_size(vector_bytes / 2))) = float;
  rounded.reshape(matrix.shape(), matrix.rows(), matrix.columns());
  for (std::size_t index = 0; index < matrix.panel_count(); ++index) {
    const double* const from = matrix.panel(index);
    float* const to = rounded.panel(index);
    const std::size_t height = matrix.height(index);
    const std::size_t end = matrix.end_column(index) * panel_height;
    for (std::size_t start = matrix.first_column(index) * panel_height; start < end; start += panel_height) {
      for (std::size_t at = start; at < start + height; at += lanes<double>) {
        const Half entries = __builtin_convertvector(load(from + at), Half);
        std::memcpy(to + at, &entries, sizeof entries);
      }
    }
  }
}

}  // namespace flockfit::numerics
