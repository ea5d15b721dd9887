// A model's local corrections in its file.
#pragma once

#include "base/json.hpp"
#include "model/large/cells.hpp"

namespace flockfit::model {

[[nodiscard]] Json cells_json(const Cells& cells);

/// Throws InputError if the parts do not fit together.
[[nodiscard]] Cells read_cells(const Json& saved, std::size_t columns);

}  // namespace flockfit::model
