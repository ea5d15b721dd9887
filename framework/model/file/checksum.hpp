#pragma once

#include <cstdint>

#include "base/json.hpp"

namespace flockfit::model {

/// Of what a document says, not of how it is spelled: spacing, line ends, escapes and the order of keys do not count,
/// so a model survives version control and JSON tools. Throws InputError for nesting that no model has.
[[nodiscard]] std::uint32_t content_checksum(const Json& document);

}  // namespace flockfit::model
