// Large arrays in a model file: base64 of little-endian doubles, which is exact, and quick to write and read.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "data/matrix.hpp"

namespace flockfit::model {

[[nodiscard]] std::string pack(std::span<const double> numbers);

/// A column at a time.
template <class Derived>
[[nodiscard]] std::string pack(const Eigen::PlainObjectBase<Derived>& numbers) {
  return pack(std::span<const double>(numbers.data(), numbers.size()));
}

/// The array under `key`, with this many columns. Throws InputError unless it is whole and every number is finite,
/// or NaN if values `may_be_missing`.
[[nodiscard]] Matrix unpack_matrix(const Json& object, const char* key, std::size_t columns,
                                   bool may_be_missing = false);
[[nodiscard]] std::vector<double> unpack_list(const Json& object, const char* key);

}  // namespace flockfit::model
