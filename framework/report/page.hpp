// report.html: one page that needs no network and no other file.
#pragma once

#include <string>

namespace flockfit::report {

struct BacktestResult;
struct Comparison;
struct ProblemResult;
struct RunResult;

[[nodiscard]] std::string page(const RunResult& result);
[[nodiscard]] std::string page(const ProblemResult& result);
[[nodiscard]] std::string page(const Comparison& comparison);
[[nodiscard]] std::string page(const BacktestResult& result);

}  // namespace flockfit::report
