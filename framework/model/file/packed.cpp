#include "model/file/packed.hpp"

#include <algorithm>
#include <bit>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cstdint>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace flockfit::model {
namespace {

namespace iterators = boost::archive::iterators;
using Encoder = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
using Digits = iterators::binary_from_base64<const char*>;
static_assert(std::endian::native == std::endian::little);

/// A multiple of 3 and of 8, so that blocks of whole numbers are converted independently.
constexpr std::size_t block_bytes = std::size_t{24} * 8192;

/// Takes four digits at a time, because transform_width, which is left the last bytes, is half as fast.
void decode(Digits digits, std::size_t size, char* bytes) {
  for (; size >= 3; size -= 3) {
    std::uint32_t group = 0;
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k, ++digits) group = group << 6U | static_cast<unsigned char>(*digits);
#pragma GCC unroll 3
    for (int shift = 16; shift >= 0; shift -= 8) *bytes++ = static_cast<char>(group >> shift);
  }
  std::copy_n(iterators::transform_width<Digits, 8, 6>(digits.base()), size, bytes);
}

}  // namespace

std::string pack(std::span<const double> numbers) {
  std::string text((numbers.size_bytes() + 2) / 3 * 4, '=');
  parallel_blocks(numbers.size_bytes(), block_bytes, [&](std::size_t first, std::size_t size) {
    const char* const bytes = reinterpret_cast<const char*>(numbers.data()) + first;
    std::copy(Encoder(bytes), Encoder(bytes + size), text.data() + first / 3 * 4);
  });
  return text;
}

Matrix unpack_matrix(const Json& object, const char* key, std::size_t columns, bool may_be_missing) {
  const auto& text = object.at(key).get_ref<const std::string&>();
  const std::size_t digits = text.find_last_not_of('=') + 1;
  const std::size_t bytes = digits * 3 / 4;
  const std::size_t row_bytes = columns * sizeof(double);
  if (columns == 0 || bytes % row_bytes != 0) throw InputError("'{}' does not hold whole rows", key);
  Matrix numbers(bytes / row_bytes, columns);
  try {
    parallel_blocks(bytes, block_bytes, [&](std::size_t first, std::size_t size) {
      decode(Digits(text.data() + first / 3 * 4), size, reinterpret_cast<char*>(numbers.data()) + first);
      const auto block = Vector::Map(numbers.data() + first / sizeof(double), size / sizeof(double));
      if (may_be_missing ? block.array().isInf().any() : !block.allFinite()) {
        throw InputError("'{}' holds something other than finite numbers", key);
      }
    });
  } catch (const iterators::dataflow_exception&) {
    throw InputError("'{}' is not base64", key);
  }
  return numbers;
}

std::vector<double> unpack_list(const Json& object, const char* key) {
  const Matrix numbers = unpack_matrix(object, key, 1);
  return {numbers.data(), numbers.data() + numbers.size()};
}

}  // namespace flockfit::model
