#include "io/table/modules/mat_check.hpp"

#include <matio.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <new>

#include "base/error.hpp"
#include "io/table/limits.hpp"

namespace flockfit::data {
namespace {

constexpr std::size_t tag_bytes = 8;
/// Room for the flags and the names with which a variable starts.
constexpr std::size_t head_bytes = 512;

/// Unpacks the next `length` bytes, adds their size to `unpacked`, and returns the first of them.
std::string check_stream(std::istream& file, std::size_t length, std::size_t file_bytes, std::size_t& unpacked) {
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  constexpr std::size_t buffer_bytes = 1 << 14;
  std::vector<char> input(buffer_bytes);
  std::vector<Bytef> output(buffer_bytes);
  std::string head;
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
    const std::size_t count = buffer_bytes - stream.avail_out;
    limits::check_unpacking(file_bytes, unpacked += count);
    head.append(reinterpret_cast<const char*>(output.data()), std::min(count, head_bytes - head.size()));
  }
  return head;
}

std::size_t word_at(std::string_view bytes, std::size_t at, bool big_endian) {
  if (at + 4 > bytes.size()) fail_as_damaged_mat();
  std::size_t word = 0;
  for (std::size_t byte = 0; byte < 4; ++byte)
    word = word << 8 | static_cast<unsigned char>(bytes[at + (big_endian ? byte : 3 - byte)]);
  return word;
}

struct Element {
  std::size_t type = 0;
  std::size_t size = 0;
  /// Shorter than `size` if only the head of the variable is at hand.
  std::string_view body;
};

/// An array is a series of elements: its flags, its dimensions, its name, and then numbers or other arrays.
std::vector<Element> elements_of(std::string_view bytes, bool big_endian) {
  std::vector<Element> elements;
  for (std::size_t at = 0; at + tag_bytes <= bytes.size();) {
    // Up to four bytes fit into the tag, whose upper half then holds their number.
    const std::size_t tag = word_at(bytes, at, big_endian);
    const bool is_short = tag >> 16 > 0;
    const std::size_t size = is_short ? tag >> 16 : word_at(bytes, at + 4, big_endian);
    const std::size_t start = at + (is_short ? 4 : tag_bytes);
    elements.push_back({tag & 0xFFFF, size, bytes.substr(start, size)});
    at = (start + size + tag_bytes - 1) / tag_bytes * tag_bytes;
  }
  return elements;
}

std::size_t class_of(std::string_view array, bool big_endian) {
  return array.size() < 2 * tag_bytes ? 0 : word_at(array, tag_bytes, big_endian) & 0xFF;
}

/// Checks that each matrix, also within cells and structures, stores as many numbers as its dimensions say.
void check_sizes(std::string_view array, bool big_endian, std::size_t depth = 0) {
  constexpr std::size_t deepest = 200;
  if (depth > deepest) fail_as_damaged_mat();
  const std::vector<Element> elements = elements_of(array, big_endian);
  const std::size_t kind = class_of(array, big_endian);
  if (kind == MAT_C_CELL || kind == MAT_C_STRUCT) {
    for (const Element& element : elements) {
      if (element.type == MAT_T_MATRIX) check_sizes(element.body, big_endian, depth + 1);
    }
  } else if (kind >= MAT_C_DOUBLE && kind <= MAT_C_UINT64 && elements.size() > 3) {
    if (elements[3].type > MAT_T_UINT64) fail_as_damaged_mat();
    std::size_t bytes = Mat_SizeOf(static_cast<matio_types>(elements[3].type));
    for (std::size_t at = 0; at < elements[1].body.size(); at += 4) bytes *= word_at(elements[1].body, at, big_endian);
    if (bytes != elements[3].size) fail_as_damaged_mat();
  }
}

/// After its flags, an object has three strings: its name, its type system and its class.
StoredVariable describe(std::string_view array, bool big_endian) {
  if (class_of(array, big_endian) != MAT_C_OPAQUE) return {};
  const std::vector<Element> elements = elements_of(array, big_endian);
  if (elements.size() < 4) fail_as_damaged_mat();
  return {std::string(elements[1].body), std::string(elements[3].body)};
}

}  // namespace

void fail_as_damaged_mat() {
  throw InputError("{}", damaged_mat);
}

void check_version_4(const char* path, std::size_t file_bytes) {
  constexpr std::array<double, 10> bytes_by_precision{8, 4, 4, 2, 2, 1};
  std::ifstream file(path, std::ios::binary);
  // Five words: the type as four decimal digits, the rows, the columns, whether it is complex, and the name's length.
  std::string header(20, '\0');
  for (std::size_t start = 0; start < file_bytes;) {
    file.seekg(static_cast<std::streamoff>(start)).read(header.data(), std::ssize(header));
    // Later versions start with text.
    if (start == 0 && header.find('\0') >= 4) return;
    const bool big_endian = word_at(header, 0, false) > 9999;
    const auto field = [&](std::size_t index) { return word_at(header, 4 * index, big_endian); };
    const double numbers = bytes_by_precision[field(0) / 10 % 10] * field(1) * field(2) * (field(3) != 0 ? 2 : 1);
    start += header.size() + field(4);
    if (!file || start + numbers > file_bytes) fail_as_damaged_mat();
    start += static_cast<std::size_t>(numbers);
  }
}

std::vector<StoredVariable> check_variables(const char* path, std::size_t file_bytes) {
  constexpr std::size_t header_bytes = 128;
  std::ifstream file(path, std::ios::binary);
  const bool big_endian = file.seekg(header_bytes - 2).get() == 'M';
  std::vector<StoredVariable> variables;
  std::size_t unpacked = 0;
  for (std::size_t start = header_bytes; start + tag_bytes <= file_bytes;) {
    std::string head(std::min(head_bytes, file_bytes - start), '\0');
    file.seekg(static_cast<std::streamoff>(start)).read(head.data(), std::ssize(head));
    const std::size_t type = word_at(head, 0, big_endian);
    const std::size_t length = word_at(head, 4, big_endian);
    file.seekg(static_cast<std::streamoff>(start + tag_bytes));
    start += tag_bytes + length;
    if (!file || start > file_bytes) fail_as_damaged_mat();
    if (length == 0) continue;
    if (type == MAT_T_COMPRESSED) {
      head = check_stream(file, length, file_bytes, unpacked);
      head.erase(0, tag_bytes);
    } else {
      // With no checksum, the arrays within this one have to be looked at too.
      const std::size_t kind = class_of(head.erase(0, tag_bytes), big_endian);
      head.resize(kind == MAT_C_CELL || kind == MAT_C_STRUCT ? length : std::min(length, head.size()));
      file.read(head.data(), std::ssize(head));
    }
    check_sizes(head, big_endian);
    variables.push_back(describe(head, big_endian));
  }
  return variables;
}

}  // namespace flockfit::data
