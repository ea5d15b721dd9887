#pragma once

#include <string>

#include "report/results.hpp"

namespace flockfit::report {

struct BacktestResult;

/// The closing text for standard output. It leaves out notes and warnings, which go to standard error.
[[nodiscard]] std::string summary(const RunResult& result);
[[nodiscard]] std::string summary(const ProblemResult& result);
[[nodiscard]] std::string summary(const BacktestResult& result);

}  // namespace flockfit::report
