#include "base/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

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
  const auto partial = path.parent_path() / ("." + path.filename().string() + ".partial");
  try {
    File file(partial, O_WRONLY | O_CREAT | O_TRUNC);
    file.write(content);
    file.sync();
    std::filesystem::rename(partial, path);
  } catch (...) {
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw;
  }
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
  if (errno != EWOULDBLOCK) fail("lock");
  return false;
}

void File::fail(std::string_view action) const {
  throw Failure("cannot {} {}: {}", action, path_.string(), std::generic_category().message(errno));
}

}  // namespace flockfit
