#pragma once

#include <filesystem>

#include "report/results.hpp"

namespace flockfit::report {

/// runs.csv, comparison.json, comparison.md, comparison.tex and report.html.
void write_files(const std::filesystem::path& folder, const Comparison& comparison);

}  // namespace flockfit::report
