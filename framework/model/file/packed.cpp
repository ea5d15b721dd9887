#include "model/file/packed.hpp"

#include <bit>
#include <boost/beast/core/detail/base64.hpp>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace flockfit::model {

namespace base64 = boost::beast::detail::base64;
static_assert(std::endian::native == std::endian::little);

std::string pack(std::span<const double> numbers) {
  std::string text(base64::encoded_size(numbers.size_bytes()), '\0');
  base64::encode(text.data(), numbers.data(), numbers.size_bytes());
  return text;
}

Matrix unpack_matrix(const Json& object, const char* key, std::size_t columns) {
  const auto& text = object.at(key).get_ref<const std::string&>();
  const std::size_t digits = text.find_last_not_of('=') + 1;
  const std::size_t bytes = digits * 3 / 4;
  const std::size_t row_bytes = columns * sizeof(double);
  if (columns == 0 || bytes % row_bytes != 0) throw InputError("'{}' does not hold whole rows", key);
  Matrix numbers(bytes / row_bytes, columns);
  // Three numbers are a whole number of digits, so blocks of them can be decoded apart.
  constexpr std::size_t digits_per_triple = 32;
  parallel_blocks(digits, 8192 * digits_per_triple, [&](std::size_t first, std::size_t size) {
    Eigen::Map<Vector> block(numbers.data() + first / digits_per_triple * 3, size * 3 / 4 / sizeof(double));
    if (base64::decode(block.data(), text.data() + first, size).first != size * 3 / 4 || !block.allFinite()) {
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
