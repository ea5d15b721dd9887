#pragma once

#include <string>

#include "base/json.hpp"

namespace flockfit::model {

/// Of what a document says, not of how it is spelled: spacing, line ends, escapes and the order of keys do not count,
/// so a model survives version control and JSON tools.
[[nodiscard]] std::string content_checksum(const Json& document);

}  // namespace flockfit::model
