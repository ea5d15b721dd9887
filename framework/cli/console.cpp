#include "cli/console.hpp"

#include <cerrno>
#include <cstdio>
#include <new>
#include <system_error>

#include "base/error.hpp"

namespace flockfit::cli {
namespace {

[[noreturn]] void fail_output() {
  throw Failure("cannot write to standard output: {}", std::generic_category().message(errno));
}

void print_message(std::string_view kind, std::string_view text) {
  std::fputs(fmt::format("{}: {}\n", kind, text).c_str(), stderr);
}

}  // namespace

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_output();
}

void flush_results() {
  if (std::fflush(stdout) != 0) fail_output();
}

void print_notes(const Notes& notes) {
  for (const std::string& note : notes) print_message("note", note);
}

void print_warnings(const Notes& warnings) {
  for (const std::string& warning : warnings) print_message("warning", warning);
}

int report_current_error() {
  try {
    throw;
  } catch (const InputError& problem) {
    print_message("error", problem.what());
    return 2;
  } catch (const std::bad_alloc&) {
    print_message("error", "memory ran out. Lower model.memory_gb or --threads, or use fewer rows.");
  } catch (const std::exception& problem) {
    print_message("error", problem.what());
  }
  return 1;
}

}  // namespace flockfit::cli
