// report.html: one page that needs no network and no other file.
#pragma once

#include <string>
#include "report/results.hpp"

namespace flockfit::report {

[[nodiscard]] std::string page(const FitResult& result);
[[nodiscard]] std::string page(const ProblemResult& result);
[[nodiscard]] std::string page(const Comparison& comparison);
[[nodiscard]] std::string page(const BacktestResult& result);

}  // namespace flockfit::report
