#pragma once

#include <string>

#include "base/json.hpp"

namespace flockfit::report {

/// Indented, with a final line break. NaN becomes null, and bytes that are not UTF-8 (in a path, say) become U+FFFD.
[[nodiscard]] std::string json_text(const Json& document);

}  // namespace flockfit::report
