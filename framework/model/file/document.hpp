#pragma once

#include <string_view>

#include "base/json.hpp"

namespace flockfit::model {

/// Json::parse for a model file: quick on packed arrays, and safe from nesting deep enough to overflow the stack.
/// Throws InputError or nlohmann's exception.
[[nodiscard]] Json parse_document(std::string_view text);

/// Reserves room for more members, because an ordered object copies its members, however large, when it grows.
[[nodiscard]] Json object_with_room(Json object);

}  // namespace flockfit::model
