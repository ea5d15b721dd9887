#include "io/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <tuple>

#include "base/error.hpp"

namespace flockfit {

std::string read_file(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  std::string content;
  std::error_code unsized;
  if (const auto size = std::filesystem::file_size(path, unsized); !unsized) content.reserve(size);
  std::array<char, 1 << 16> block;
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) content.append(block.data(), stream.gcount());
  if (!stream.eof())
    throw InputError("cannot read {}: {}. Check the path.", path.string(), std::generic_category().message(errno));
  return content;
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  // A device or a pipe, such as /dev/stdout, must not be replaced by a file.
  if (std::filesystem::is_other(path)) return File(path, O_WRONLY).write(content);
  const auto target = follow_links(path);
  const auto partial = target.parent_path() / ("." + target.filename().string() + ".partial");
  std::error_code ignored;
  std::filesystem::remove(partial, ignored);
  try {
    File file(partial, O_WRONLY | O_CREAT | O_EXCL);
    copy_access(target, partial);
    file.write(content);
    file.sync();
    std::filesystem::rename(partial, target);
  } catch (...) {
    std::filesystem::remove(partial, ignored);
    throw;
  }
}

std::filesystem::path follow_links(std::filesystem::path path) {
  constexpr int most_links = 40;
  for (int links = 0; std::filesystem::is_symlink(path); ++links) {
    if (links == most_links) throw Failure("{} is in a loop of symbolic links", path.string());
    path = path.parent_path() / std::filesystem::read_symlink(path);
  }
  return path;
}

void copy_access(const std::filesystem::path& from, const std::filesystem::path& to) {
  struct stat status {};
  if (::stat(from.c_str(), &status) != 0) return;
  // Only root may give a file away, but any member of a group may give it to that group.
  if (::chown(to.c_str(), status.st_uid, status.st_gid) != 0) std::ignore = ::chown(to.c_str(), -1, status.st_gid);
  ::chmod(to.c_str(), status.st_mode & ACCESSPERMS);
}

void move_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (!std::filesystem::is_other(to)) {
    if (::rename(from.c_str(), to.c_str()) == 0) return;
    if (errno != EXDEV) throw Failure("cannot write {}: {}", to.string(), std::generic_category().message(errno));
  }
  write_file(to, read_file(from));
  if (std::filesystem::is_regular_file(to)) copy_access(from, to);
  std::filesystem::remove(from);
}

bool is_same_file(const std::filesystem::path& input, const std::filesystem::path& other) {
  std::error_code absent;
  return std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, other, absent);
}

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail("open");
}

File::~File() {
  ::close(descriptor_);
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write");
    if (written > 0) bytes.remove_prefix(written);
  }
}

void File::sync() {
  if (::fdatasync(descriptor_) != 0) fail("write");
}

bool File::try_lock() {
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno == ENOLCK || errno == ENOSYS || errno == EOPNOTSUPP || errno == EINVAL) return true;
  if (errno != EWOULDBLOCK) fail("lock");
  return false;
}

void File::fail(std::string_view action) const {
  throw Failure("cannot {} {}: {}", action, path_.string(), std::generic_category().message(errno));
}

}  // namespace flockfit
