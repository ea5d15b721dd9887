// The record of which files in a folder were written by a run. Only these are ever replaced or removed.
#pragma once

#include <filesystem>
#include <set>

namespace flockfit::cli {

/// Relative to their folder.
using FileNames = std::set<std::filesystem::path>;

/// Those that still exist. Release 0.1.0 kept no record, so its files are inferred from its results.
[[nodiscard]] FileNames read_owned_files(const std::filesystem::path& folder);

/// With no names, removes the record.
void record_owned_files(const std::filesystem::path& folder, const FileNames& names);

}  // namespace flockfit::cli
