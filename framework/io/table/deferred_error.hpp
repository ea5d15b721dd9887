#pragma once

#include <exception>

namespace flockfit::data {

/// Holds an exception until it may be thrown, such as past the C library whose callback threw it.
class DeferredError {
 public:
  /// Does nothing once an earlier call has thrown.
  template <class Work>
  void guard(const Work& work) noexcept {
    if (error_) return;
    try {
      work();
    } catch (...) {
      error_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::exception_ptr error_;
};

}  // namespace flockfit::data
