#include "io/table/byte_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "base/error.hpp"
#include "io/table/limits.hpp"

namespace flockfit::data {
namespace {

[[noreturn]] void fail_to_read() {
  throw InputError("cannot read it: {}. Check the path.", std::generic_category().message(errno));
}

}  // namespace

ByteInput::ByteInput(const std::filesystem::path& path)
    : descriptor_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_to_read();
  struct stat status {};
  if (::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
  std::array<char, 2> start{};
  if (size_ > 0 && ::pread(descriptor_, start.data(), start.size(), 0) > 0 && start == std::array{'\x1F', '\x8B'}) {
    packed_ = ::gzdopen(descriptor_, "rb");
  }
}

ByteInput::~ByteInput() {
  is_packed() ? ::gzclose(packed_) : ::close(descriptor_);
}

void ByteInput::read(std::string& buffer, std::size_t most) {
  if (is_packed()) return unpack(buffer, most);
  constexpr std::size_t page = 4096;
  const std::size_t limit = buffer.size() + most;
  std::size_t filled = buffer.size();
  do {
    // Room grows with what has come, so that a short input touches little memory.
    if (filled == buffer.size()) buffer.resize(std::min(limit, filled + std::max({page, filled, size_ + 1})));
    const ssize_t count = ::read(descriptor_, buffer.data() + filled, buffer.size() - filled);
    if (count < 0 && errno != EINTR) fail_to_read();
    ended_ = count == 0;
    filled += std::max<ssize_t>(count, 0);
  } while (!ended_ && filled < limit && has_more_now());
  buffer.resize(filled);
}

void ByteInput::unpack(std::string& buffer, std::size_t most) {
  const std::size_t filled = buffer.size();
  buffer.resize(filled + most);
  const std::size_t count = ::gzfread(buffer.data() + filled, 1, most, packed_);
  buffer.resize(filled + count);
  int status = Z_OK;
  ::gzerror(packed_, &status);
  if (status != Z_OK) throw InputError("it is packed with gzip, and is damaged or cut short. Get a whole copy.");
  limits::check_unpacking(size_, static_cast<std::size_t>(gztell(packed_)));
  ended_ = count < most;
}

bool ByteInput::has_more_now() const {
  pollfd request{.fd = descriptor_, .events = POLLIN};
  return size_ > 0 || ::poll(&request, 1, 0) > 0;
}

}  // namespace flockfit::data
