#include "data/read/modules/mat_check.hpp"

#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <new>
#include <vector>

#include "base/error.hpp"
#include "data/read/limits.hpp"

namespace flockfit::data {
namespace {

/// Unpacks the next `length` bytes to nowhere, and adds their size to `unpacked`.
void require_intact_stream(std::istream& file, std::size_t length, std::size_t file_bytes, std::size_t& unpacked) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  constexpr std::size_t buffer_bytes = 1 << 14;
  std::vector<char> input(buffer_bytes);
  std::vector<Bytef> output(buffer_bytes);
  for (int status = Z_OK; status != Z_STREAM_END;) {
    if (stream.avail_in == 0) {
      stream.avail_in = std::min(length, buffer_bytes);
      stream.next_in = reinterpret_cast<Bytef*>(input.data());
      length -= file.read(input.data(), stream.avail_in).gcount();
    }
    stream.avail_out = buffer_bytes;
    stream.next_out = output.data();
    status = inflate(&stream, Z_NO_FLUSH);
    if (!file || (status != Z_OK && status != Z_STREAM_END)) fail_as_damaged_mat();
    limits::check_unpacking(file_bytes, unpacked += buffer_bytes - stream.avail_out);
  }
}

}  // namespace

void fail_as_damaged_mat() {
  throw InputError("it is a damaged MATLAB file. Save it again.");
}

void require_intact_variables(const char* path, std::size_t file_bytes) {
  constexpr std::size_t header_bytes = 128;
  constexpr std::size_t compressed = 15;
  std::ifstream file(path, std::ios::binary);
  const bool big_endian = file.seekg(header_bytes - 2).get() == 'M';
  const auto next_word = [&] {
    std::size_t word = 0;
    for (int byte = 0; byte < 4; ++byte)
      word |= static_cast<std::size_t>(file.get()) << 8 * (big_endian ? 3 - byte : byte);
    return word;
  };
  std::size_t unpacked = 0;
  for (std::size_t start = header_bytes; start + 8 <= file_bytes;) {
    file.seekg(static_cast<std::streamoff>(start));
    const std::size_t type = next_word();
    const std::size_t length = next_word();
    start += 8 + length;
    if (!file || start > file_bytes) fail_as_damaged_mat();
    if (type == compressed) require_intact_stream(file, length, file_bytes, unpacked);
  }
}

}  // namespace flockfit::data
