#include "io/table/decoder.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <string_view>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {

namespace {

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
