#pragma once

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace flockfit {

/// Flushes denormals to zero on this thread while it exists. A narrow kernel yields many, and they are slow. Results
/// repeat only if every thread treats them alike.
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
