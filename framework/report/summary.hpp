#pragma once

#include <string>

#include "report/results.hpp"

namespace flockfit::report {

/// The closing text for standard output. It leaves out notes and warnings, which go to standard error.
[[nodiscard]] std::string summary(const FitResult& result);
[[nodiscard]] std::string summary(const ProblemResult& result);
[[nodiscard]] std::string summary(const BacktestResult& result);

}  // namespace flockfit::report
