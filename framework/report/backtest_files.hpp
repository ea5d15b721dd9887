#pragma once

#include <filesystem>
#include <vector>

#include "report/findings.hpp"
#include "report/results.hpp"

namespace flockfit::report {

[[nodiscard]] std::vector<Fact> facts(const BacktestResult& result);

/// Writes each file atomically, and result.json last.
void write_files(const std::filesystem::path& folder, const BacktestResult& result);

}  // namespace flockfit::report
