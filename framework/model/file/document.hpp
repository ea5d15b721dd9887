#pragma once

#include <string_view>

#include "base/json.hpp"

namespace flockfit::model {

/// Json::parse for a model file: quick on packed arrays, and safe from nesting deep enough to overflow the stack.
/// Throws InputError or nlohmann's exception.
[[nodiscard]] Json parse_document(std::string_view text);

}  // namespace flockfit::model
