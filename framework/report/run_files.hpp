#pragma once

#include <filesystem>

#include "report/results.hpp"

namespace flockfit::report {

/// Writes each file atomically, and result.json last: a folder that has it is whole.
void write_files(const std::filesystem::path& folder, const FitResult& result);
void write_files(const std::filesystem::path& folder, const ProblemResult& result);

}  // namespace flockfit::report
