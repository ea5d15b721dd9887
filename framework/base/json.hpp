#pragma once

#include <nlohmann/json_fwd.hpp>

namespace flockfit {

/// Keeps its keys in the order they were written. Only sources include the whole of <nlohmann/json.hpp>.
using Json = nlohmann::ordered_json;

}  // namespace flockfit
