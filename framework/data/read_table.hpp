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
};

/// As `read_table`, but the known columns keep their types, and only they can cause an error about a cell.
[[nodiscard]] Table read_table(const std::filesystem::path& path, const ReadOptions& options,
                               const std::vector<KnownColumn>& known);

/// Hands over the rows of that table in consecutive pieces. For delimited text, memory does not grow with the file.
void stream_table(const std::filesystem::path& path, const ReadOptions& options, const std::vector<KnownColumn>& known,
                  const std::function<void(const Table& piece)>& consume);

}  // namespace flockfit::data
