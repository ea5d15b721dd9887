#include "model/file/packed.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace flockfit::model {
namespace {

namespace iterators = boost::archive::iterators;
using Encoder = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
static_assert(std::endian::native == std::endian::little);

/// A multiple of 3 and of 8, so that blocks of whole numbers are converted independently. A smaller block
/// would not pay for starting a thread.
constexpr std::size_t block_bytes = std::size_t{24} * 32768;

constexpr std::uint32_t no_digit = 1U << 31U;

/// For each of a group's four places, the bits that each character adds to the group's three bytes.
constexpr auto digit_bits = [] {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::array<std::uint32_t, 256>, 4> bits{};
  for (std::size_t place = 0; place < bits.size(); ++place) {
    bits[place].fill(no_digit);
    for (std::uint32_t digit = 0; digit < alphabet.size(); ++digit) {
      const std::uint32_t group = digit << (18 - 6 * place);
      bits[place][alphabet[digit]] = group >> 16U | (group & 0xFF00U) | (group & 0xFFU) << 16U;
    }
  }
  return bits;
}();

/// Returns false at a character that is no digit. Boost's iterators take nine times as long, which would add a sixth
/// to a short forecast from a model of 2,000 rows.
bool decode(const char* digits, std::size_t size, char* bytes) {
  const auto bits = [&](std::size_t place) { return digit_bits[place][static_cast<unsigned char>(digits[place])]; };
  std::uint32_t seen = 0;
  // Each store's fourth byte is overwritten by the next.
  for (; size > 3; size -= 3, digits += 4, bytes += 3) {
    const std::uint32_t group = bits(0) | bits(1) | bits(2) | bits(3);
    std::memcpy(bytes, &group, sizeof group);
    seen |= group;
  }
  std::uint32_t last = 0;
  for (std::size_t place = 0; place <= size; ++place) last |= bits(place);
  std::memcpy(bytes, &last, size);
  return ((seen | last) & no_digit) == 0;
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
  parallel_blocks(bytes, block_bytes, [&](std::size_t first, std::size_t size) {
    if (!decode(text.data() + first / 3 * 4, size, reinterpret_cast<char*>(numbers.data()) + first)) {
      throw InputError("'{}' is not base64", key);
    }
    const auto block = Vector::Map(numbers.data() + first / sizeof(double), size / sizeof(double));
    if (may_be_missing ? block.array().isInf().any() : !block.allFinite()) {
      throw InputError("'{}' holds something other than finite numbers", key);
    }
  });
  return numbers;
}

std::vector<double> unpack_list(const Json& object, const char* key) {
  const Matrix numbers = unpack_matrix(object, key, 1);
  return {numbers.data(), numbers.data() + numbers.size()};
}

}  // namespace flockfit::model
