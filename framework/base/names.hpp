#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/keys.hpp"
#include "base/text.hpp"

// An enumeration that appears in files has a function `names_of(Enum)` beside it, which lists its names in the order
// of its values.
namespace flockfit {

template <class Enum>
[[nodiscard]] std::string name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

/// Throws InputError, with the nearest valid name, for an unknown one.
template <class Enum>
[[nodiscard]] Enum value_named(std::string_view name) {
  const std::vector<std::string> names = names_of(Enum{});
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw InputError("'{}' is not known. {}", name, suggest(name, names));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace flockfit
