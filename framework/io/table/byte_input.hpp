// From a file or a pipe to UTF-8 text.
#pragma once

#include <iconv.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

struct gzFile_s;

namespace flockfit::data {

/// A file or a pipe, read once from its start. The path "-" is standard input. A file that was packed with gzip is
/// unpacked. Throws InputError.
class ByteInput {
 public:
  explicit ByteInput(const std::filesystem::path& path);
  ~ByteInput();
  ByteInput(const ByteInput&) = delete;
  ByteInput& operator=(const ByteInput&) = delete;

  /// The size of a regular file, and 0 for a pipe.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] bool is_packed() const { return packed_ != nullptr; }

  /// Adds up to `most` bytes to `buffer`. It waits for the first of them, and then takes only what has arrived.
  void read(std::string& buffer, std::size_t most);
  /// Whether `read` would not have to wait.
  [[nodiscard]] bool has_more_now() const;

 private:
  void unpack(std::string& buffer, std::size_t most);

  int descriptor_;
  /// Null unless the file is gzipped. If set, it owns the descriptor.
  gzFile_s* packed_ = nullptr;
  std::size_t size_ = 0;
  bool ended_ = false;
};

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
