#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace flockfit {

/// The whole of a file. Throws InputError if it cannot be read.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// Replaces a file in one step, so that no reader and no crash ever sees half of it. Throws Failure, and leaves what
/// was there, if it cannot be written.
void write_file(const std::filesystem::path& path, std::string_view content);

/// An open file descriptor. Every failure throws Failure with the path and the system's reason.
class File {
 public:
  /// `flags` are those of open(2).
  File(std::filesystem::path path, int flags);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  void write(std::string_view bytes);
  void sync();

  /// False if another process holds the lock. It ends with this object, or with the process however that ends.
  [[nodiscard]] bool try_lock();

 private:
  [[noreturn]] void fail(std::string_view action) const;

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace flockfit
