// The frame of a fuzzer, which defines `try_input`. InputError is the one way in which a reader may fail.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "base/error.hpp"

void try_input(std::string_view bytes);

inline void require(bool promise) {
  if (!promise) std::abort();
}

inline std::filesystem::path file_in_memory(std::string_view bytes) {
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  return fmt::format("/proc/self/fd/{}", file);
}

/// For text that the program wrote itself.
template <class Read>
void require_accepted(std::string_view text, const Read& read) {
  try {
    read();
  } catch (const flockfit::InputError& error) {
    fmt::print(stderr, "{}\n{}\n", text, error.what());
    std::abort();
  }
}

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one source file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    try_input({reinterpret_cast<const char*>(data), size});
  } catch (const flockfit::InputError& error) {
    require(*error.what() != '\0');
  }
  return 0;
}
