#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "io/table/layout.hpp"
#include "io/table/read_table.hpp"

namespace flockfit::data {

/// A column of the grid that belongs to the table.
struct Heading {
  std::size_t column = 0;
  std::string name;
  std::vector<std::string> aliases;
  /// Set if training saw this column.
  std::optional<ColumnType> known_type;
};

struct Headings {
  std::vector<Heading> columns;
  /// How many cells a row of text should have.
  std::size_t width = 0;
};

/// Chooses the table's columns and gives each a name of its own. Throws InputError if a file without a header does
/// not have the columns of `options.names`.
[[nodiscard]] Headings find_headings(const Grid& grid, const Profile& profile, const Layout& layout,
                                     const ReadOptions& options, const std::vector<KnownColumn>& known, Notes& notes);

}  // namespace flockfit::data
