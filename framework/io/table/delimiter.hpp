#pragma once

#include <string_view>

#include "io/table/grid.hpp"

namespace flockfit::data {

/// The value of data.delimiter as a character. Throws InputError.
[[nodiscard]] char delimiter_named(std::string_view name);

/// The delimiter that splits the first lines of a file into the most regular rows with the most numbers and dates.
[[nodiscard]] char detect_delimiter(std::string_view lines);

/// The first rows of these lines.
[[nodiscard]] Grid first_rows(std::string_view lines, char delimiter);

}  // namespace flockfit::data
