#include "io/table/byte_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <string_view>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/table/limits.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

[[noreturn]] void fail_to_read() {
  throw InputError("cannot read it: {}. Check the path.", std::generic_category().message(errno));
}

/// Python spells some encodings in ways that iconv does not know.
std::string iconv_name(std::string name) {
  std::ranges::replace(name, '_', '-');
  std::string key = lowercase(name);
  std::erase(key, '-');
  if (key.empty() || key == "utf8" || key == "utf8sig") return "UTF-8";
  if (key.starts_with("utf") && key.size() > 3) return key.insert(3, "-");
  if (key == "macroman") return "macintosh";
  return key.starts_with("latin") && key != "latin9" ? key : name;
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
    // The buffer grows with the input, so that a short one touches little memory.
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

Decoder::~Decoder() {
  if (converter_) ::iconv_close(*converter_);
}

void Decoder::take_byte_order_mark(std::string& bytes) {
  using namespace std::string_view_literals;
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> marks{{{"\xEF\xBB\xBF", "UTF-8"},
                                                                                {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                                                                {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                                                                {"\xFF\xFE", "UTF-16LE"},
                                                                                {"\xFE\xFF", "UTF-16BE"}}};
  started_ = true;
  if (iconv_name(encoding_) == "UTF-8") encoding_ = "UTF-8";
  for (const auto& [mark, encoding] : marks) {
    if (!bytes.starts_with(mark)) continue;
    bytes.erase(0, mark.size());
    encoding_ = encoding;
    return;
  }
}

bool Decoder::decode(std::string& bytes, bool last, std::string& text) {
  if (!started_) take_byte_order_mark(bytes);
  if (encoding_ == "UTF-8" && is_ascii(bytes)) {
    text += bytes;
    bytes.clear();
    return true;
  }
  if (!converter_) {
    iconv_t opened = ::iconv_open("UTF-8", encoding_.c_str());
    if (reinterpret_cast<std::intptr_t>(opened) == -1) opened = ::iconv_open("UTF-8", iconv_name(encoding_).c_str());
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
      throw InputError("data.encoding is {}, which is not known. `iconv --list` shows the choices.", quote(encoding_));
    }
    converter_ = opened;
  }
  constexpr std::size_t most_growth = 4;
  char* from = bytes.data();
  std::size_t unread = bytes.size();
  std::size_t room = most_growth * unread;
  text.resize(text.size() + room);
  char* to = text.data() + text.size() - room;
  const bool whole = ::iconv(*converter_, &from, &unread, &to, &room) != static_cast<std::size_t>(-1);
  const bool valid = whole || (errno == EINVAL && !last);
  text.resize(text.size() - room);
  bytes.erase(0, bytes.size() - unread);
  return valid;
}

}  // namespace flockfit::data
