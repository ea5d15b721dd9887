#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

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

 private:
  [[nodiscard]] bool has_more_now() const;
  void unpack(std::string& buffer, std::size_t most);

  int descriptor_;
  /// It owns the descriptor, unless it is null.
  gzFile_s* packed_ = nullptr;
  std::size_t size_ = 0;
  bool ended_ = false;
};

}  // namespace flockfit::data
