#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "data/read_options.hpp"

namespace flockfit::data {

/// The `name` of each item.
template <class Named>
[[nodiscard]] std::vector<std::string> names_of_all(const std::vector<Named>& items) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), &Named::name);
  return names;
}

struct Column {
  std::string name;
  ColumnType type = ColumnType::number;
  /// A value for each row, NaN where the cell is missing: the number, the seconds since 1970 (since midnight for a time
  /// of day), or for categories and text the position in `levels`.
  std::vector<double> values;
  std::vector<std::string> levels;
  /// What the file's other header rows call this column.
  std::vector<std::string> aliases;
  /// Hidden in its workbook.
  bool hidden = false;
  /// For times that state an offset from UTC, each row's offset in seconds, or NaN. Their values are in UTC.
  std::vector<double> offsets;

  /// One of the column's times, with its offset if it has one.
  [[nodiscard]] std::string time_text(double time) const;
  /// The times as the local clock showed them.
  [[nodiscard]] std::vector<double> local_times() const;
};

/// Whether words repeat too seldom to be categories, if `cells` hold this many different `levels`.
[[nodiscard]] constexpr bool is_free_text(std::size_t levels, std::size_t cells) {
  return levels == cells || (levels > 10 && 2 * levels > cells);
}

/// Equal for spellings of one category: "North", "north" and "North.". Codes of two letters keep their case.
[[nodiscard]] std::string level_key(std::string_view level);

/// A file's data rows, in the file's order, without titles, headers, empty rows and summaries.
struct Table {
  std::filesystem::path path;
  std::vector<Column> columns;
  /// False if the file has no header and the names were made up from positions.
  bool has_header = true;
  /// What the reader decided or left out.
  Notes notes;
  /// How to read test files and new data for a model of this table. It holds what a short file could not show by
  /// itself (column order, decimal mark, date order), and leaves out what fits this file alone, such as its range.
  ReadOptions new_data_options;

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().values.size(); }

  /// The column with this name, whatever its letter case and stray spaces; null if there is none.
  [[nodiscard]] const Column* find(std::string_view name) const;

  /// The columns X_1, X_2 and so on of the MATLAB matrix X; empty for any other name.
  [[nodiscard]] std::span<const Column> variable(std::string_view name) const;

  /// As `find`, and a 1-based position works too. Throws InputError, naming `key` and the nearest name.
  [[nodiscard]] const Column& at(std::string_view name_or_position, std::string_view key) const;
};

}  // namespace flockfit::data
