#include "model/file/document.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/hash.hpp"

namespace flockfit::model {
namespace {

/// The sum, over all leaves, of the hash of the keys that lead to the leaf and of its value. Part of the format.
std::uint64_t sum_of_leaves(const Json& value, Hash path) {
  if (value.is_structured()) {
    std::uint64_t sum = 0;
    for (const auto& item : value.items()) sum += sum_of_leaves(item.value(), Hash(path).add(item.key()));
    return sum;
  }
  if (value.is_string()) return path.add(value.get_ref<const std::string&>()).value();
  if (!value.is_number() || !std::isfinite(value.get<double>())) return path.add(value.dump()).value();
  // Adding zero turns -0.0 into 0, as some tools do.
  return path.add(std::bit_cast<std::uint64_t>(value.get<double>() + 0.0)).value();
}

}  // namespace

std::string content_checksum(const Json& document) {
  return fmt::format("{:016x}", sum_of_leaves(document, {}));
}

}  // namespace flockfit::model
