#include "base/interrupt.hpp"

#include <atomic>

namespace flockfit {
namespace {

std::atomic<bool> interrupt_watched = false;
std::atomic<bool> interrupt_flag = false;

}  // namespace

void defer_interrupts() {
  interrupt_watched = true;
}

bool request_interrupt() {
  interrupt_flag = true;
  return interrupt_watched;
}

bool interrupted() {
  return interrupt_flag.load(std::memory_order_relaxed);
}

}  // namespace flockfit
