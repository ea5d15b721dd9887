#pragma once

#include <string>

#include "data/table.hpp"

namespace flockfit::report {

/// How each column was understood, and the reader's notes, as lines for a terminal.
[[nodiscard]] std::string describe(const data::Table& table);

/// The same as a JSON document that ends with a line break.
[[nodiscard]] std::string describe_as_json(const data::Table& table);

}  // namespace flockfit::report
