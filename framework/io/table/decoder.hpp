#pragma once

#include <iconv.h>

#include <optional>
#include <string>

namespace flockfit::data {

/// Turns bytes into UTF-8, a piece at a time. The encoding is what a byte order mark says, else the one given, else
/// UTF-8. It is never guessed.
class Decoder {
 public:
  explicit Decoder(std::string encoding) : encoding_(std::move(encoding)) {}
  ~Decoder();
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  /// Moves the whole characters of `bytes` to the end of `text`, and returns false at one that is not valid.
  [[nodiscard]] bool decode(std::string& bytes, bool last, std::string& text);

  [[nodiscard]] const std::string& encoding() const { return encoding_; }

 private:
  void take_byte_order_mark(std::string& bytes);

  std::string encoding_;
  bool started_ = false;
  std::optional<iconv_t> converter_;
};

}  // namespace flockfit::data
