#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace flockfit {

/// The whole of a file. Throws InputError if it cannot be read.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// Replaces a file in one step, so that no reader and no crash ever sees half of it. It keeps its mode and owner, and
/// a symbolic link is followed. Throws Failure, and leaves what was there, if it cannot be written.
void write_file(const std::filesystem::path& path, std::string_view content);

/// Where a chain of symbolic links ends, whether or not a file is there.
[[nodiscard]] std::filesystem::path follow_links(std::filesystem::path path);

/// Gives `to` the mode, group and owner of `from`, as far as this user may. Does nothing if `from` is absent.
void copy_access(const std::filesystem::path& from, const std::filesystem::path& to);

/// Renames a file, or copies it with its mode if `to` is on another file system.
void move_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Whether both name one existing file, by whatever links. An `input` of "-" is standard input.
[[nodiscard]] bool is_same_file(const std::filesystem::path& input, const std::filesystem::path& other);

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
  /// True on a file system that has no locks, as some network mounts do not.
  [[nodiscard]] bool try_lock();

 private:
  [[noreturn]] void fail(std::string_view action) const;

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace flockfit
