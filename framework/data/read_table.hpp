#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "data/read_options.hpp"
#include "data/table.hpp"

namespace flockfit::data {

/// Reads delimited text, .xlsx, .xls or .mat. The path "-" is standard input. Throws InputError.
[[nodiscard]] Table read_table(const std::filesystem::path& path, const ReadOptions& options);

/// A column that training saw, so that new data is understood the same way however few rows it has.
struct KnownColumn {
  std::string name;
  ColumnType type = ColumnType::number;
  /// True for a target when predicting. A file without a header is then read with or without this column.
  bool optional = false;
};

/// As `read_table`, but the known columns keep their types, and only they can cause an error about a cell.
/// A known column that the file lacks is no error here: `Table::at` reports it.
[[nodiscard]] Table read_table(const std::filesystem::path& path, const ReadOptions& options,
                               const std::vector<KnownColumn>& known);

/// Hands over the rows of that table in consecutive pieces. For delimited text, memory does not grow with the file,
/// and rows from a pipe are handed over as they arrive. Each piece has its own levels and notes.
void stream_table(const std::filesystem::path& path, const ReadOptions& options, const std::vector<KnownColumn>& known,
                  const std::function<void(const Table& piece)>& consume);

}  // namespace flockfit::data
