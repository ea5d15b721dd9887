#pragma once

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace flockfit {

/// Narrow kernels are full of denormals, which are slow. Every thread must treat them alike for results to repeat.
class [[maybe_unused]] FlushedDenormals {
#if defined(__x86_64__)
 public:
  FlushedDenormals() {
    _mm_setcsr(saved_ | flush_to_zero | denormals_are_zero);
  }
  ~FlushedDenormals() {
    _mm_setcsr(saved_);
  }
  FlushedDenormals(const FlushedDenormals&) = delete;
  FlushedDenormals& operator=(const FlushedDenormals&) = delete;

 private:
  static constexpr unsigned flush_to_zero = 0x8000;
  static constexpr unsigned denormals_are_zero = 0x40;
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace flockfit
