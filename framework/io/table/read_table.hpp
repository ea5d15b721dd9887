#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "data/read_options.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// Reads delimited text, .xlsx, .xls or .mat. The path "-" is standard input. Throws InputError.
/// If `known` columns are given, they keep their types, and only they can cause an error about a cell. One that the
/// file lacks is no error here: `Table::at` reports it.
[[nodiscard]] Table read_table(const std::filesystem::path& path, const ReadOptions& options,
                               const std::vector<KnownColumn>& known = {});

/// Hands over the rows of that table in consecutive pieces. For delimited text, memory does not grow with the file,
/// and rows from a pipe are handed over as they arrive. Each piece has its own levels and notes.
void stream_table(const std::filesystem::path& path, const ReadOptions& options, const std::vector<KnownColumn>& known,
                  const std::function<void(const Table& piece)>& consume);

}  // namespace flockfit::data
