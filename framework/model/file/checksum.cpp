#include "model/file/checksum.hpp"

#include <boost/crc.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string_view>

#include "base/error.hpp"

namespace flockfit::model {
namespace {

/// The sum, over all leaves, of the CRC-32 of the keys that lead to the leaf and its value. This is part of the format.
std::uint32_t sum_of_leaves(const Json& value, boost::crc_32_type path, std::size_t depth) {
  constexpr std::size_t deepest = 16;
  if (depth > deepest) throw InputError("it is nested more than {} levels deep", deepest);
  const auto add = [](boost::crc_32_type& crc, std::string_view text) {
    crc.process_bytes(text.data(), text.size());
    crc.process_byte(0);
  };
  if (value.is_structured()) {
    std::uint32_t sum = 0;
    for (const auto& item : value.items()) {
      boost::crc_32_type longer = path;
      add(longer, item.key());
      sum += sum_of_leaves(item.value(), longer, depth + 1);
    }
    return sum;
  }
  if (value.is_string()) {
    add(path, value.get_ref<const std::string&>());
  } else if (value.is_number() && std::isfinite(value.get<double>())) {
    const double number = value.get<double>() + 0.0;  // Some tools write -0.0 as 0.
    path.process_bytes(&number, sizeof number);
  } else {
    add(path, value.dump());
  }
  return path.checksum();
}

}  // namespace

std::uint32_t content_checksum(const Json& document) {
  return sum_of_leaves(document, boost::crc_32_type(), 0);
}

}  // namespace flockfit::model
