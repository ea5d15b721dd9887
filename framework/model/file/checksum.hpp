#pragma once

#include <string>

#include "base/json.hpp"

namespace flockfit::model {

/// A checksum of a document's values. Spacing, line ends, escapes and the order of keys do not affect it, so a model
/// survives version control and JSON tools.
[[nodiscard]] std::string content_checksum(const Json& document);

}  // namespace flockfit::model
