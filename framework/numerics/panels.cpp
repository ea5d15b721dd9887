#include "numerics/panels.hpp"

#include <sys/mman.h>

#include <new>

#include "numerics/simd.hpp"

namespace flockfit::numerics {

void* allocate(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  // A huge page takes one fault in place of 512, and spreads evenly over the cache.
  const std::size_t alignment = bytes >= huge_page / 2 ? huge_page : cache_line;
  const std::size_t size = round_up(bytes, alignment);
  void* const memory = std::aligned_alloc(alignment, size);
  if (memory == nullptr) throw std::bad_alloc();
  if (alignment == huge_page) madvise(memory, size, MADV_HUGEPAGE);
  return memory;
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
