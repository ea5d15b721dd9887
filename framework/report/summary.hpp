#pragma once

#include <string>

#include "report/results.hpp"

namespace flockfit::report {

/// The closing text for standard output. It leaves out notes and warnings, which go to standard error.
[[nodiscard]] std::string summary(const RunResult& result);
[[nodiscard]] std::string summary(const ProblemResult& result);

}  // namespace flockfit::report
