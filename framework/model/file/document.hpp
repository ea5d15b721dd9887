#pragma once

#include <string_view>

#include <string>
#include "base/json.hpp"

namespace flockfit::model {

/// Json::parse for a model file: quick on packed arrays, and safe from nesting deep enough to overflow the stack.
/// Throws InputError or nlohmann's exception.
[[nodiscard]] Json parse_document(std::string_view text);

/// Reserves room for more members, because an ordered object copies its members, however large, when it grows.
[[nodiscard]] Json object_with_room(Json object);

/// A checksum of a document's values. Spacing, line ends, escapes and the order of keys do not affect it, so a model
/// survives version control and JSON tools.
[[nodiscard]] std::string content_checksum(const Json& document);

}  // namespace flockfit::model
