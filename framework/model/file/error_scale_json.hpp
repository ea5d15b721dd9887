#pragma once

#include "base/json.hpp"
#include "model/error_scale.hpp"

namespace flockfit::model {

[[nodiscard]] Json error_scale_json(const ErrorScale& scale);

/// For a model with this many columns. Throws InputError or nlohmann's exception if the document contradicts itself.
[[nodiscard]] ErrorScale read_error_scale(const Json& saved, std::size_t columns);

}  // namespace flockfit::model
