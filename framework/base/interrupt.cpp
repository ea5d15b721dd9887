#include "base/interrupt.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace flockfit {
namespace {

std::atomic<bool> interrupt_flag = false;

void on_interrupt(int signal) {
  if (interrupt_flag.exchange(true) && signal == SIGINT) _exit(interrupted_status);
}

}  // namespace

void defer_interrupts() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
}

bool interrupted() {
  return interrupt_flag.load(std::memory_order_relaxed);
}

}  // namespace flockfit
