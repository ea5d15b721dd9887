#include "cli/signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <tuple>

#include "host/plugin.hpp"

namespace flockfit::cli {
namespace {

std::atomic<int> caught_signal = 0;
std::atomic<bool> interrupts_deferred = false;
/// No callback is ever registered with it, so a request is an atomic update, which a signal handler may make.
std::stop_source interrupt_source;
std::atomic_flag crash_reported;

/// The handlers that ours replaced, by signal number. One from a sanitizer still runs after ours.
std::array<struct sigaction, NSIG> earlier_actions;

[[noreturn]] void die_by(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  // The first process of a container is not ended by a signal's default action.
  _exit(128 + signal);
}

void on_interrupt(int signal) {
  const bool is_repeated = caught_signal.exchange(signal) != 0;
  interrupt_source.request_stop();
  if (!interrupts_deferred || (is_repeated && signal == SIGINT)) die_by(signal);
}

void on_crash(int signal, siginfo_t* cause, void* /*context*/) {
  if (const char* plugin = host::PluginCall::current()) {
    // Threads often crash together. The first one ends the process, once its message is whole.
    if (crash_reported.test_and_set()) {
      sleep(1);
    } else {
      for (const char* text : {"error: crashed in ", plugin, ". `flockfit plugin check` tests a plugin alone.\n"}) {
        std::ignore = write(STDERR_FILENO, text, std::strlen(text));
      }
    }
  }
  sigaction(signal, &earlier_actions[signal], nullptr);
  // A fault happens again when this handler returns. A signal that was sent has to be sent again.
  if (cause->si_code <= 0) std::raise(signal);
}

}  // namespace

void name_crashing_plugins() {
  struct sigaction action {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT})
    sigaction(signal, &action, &earlier_actions[signal]);
}

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

std::stop_token interrupt_token() {
  return interrupt_source.get_token();
}

void defer_interrupts() {
  interrupts_deferred = true;
}

void die_if_interrupted() {
  if (const int signal = caught_signal) die_by(signal);
}

}  // namespace flockfit::cli
