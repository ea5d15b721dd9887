#pragma once

#include <string>

#include "io/table/table.hpp"

namespace flockfit::report {

/// How each column was understood, as lines for a terminal. The reader's notes are not among them.
[[nodiscard]] std::string describe(const data::Table& table);

/// The same as a JSON document that ends with a line break.
[[nodiscard]] std::string describe_as_json(const data::Table& table);

}  // namespace flockfit::report
