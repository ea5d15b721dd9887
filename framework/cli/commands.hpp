// The program's commands. Each function runs one, and returns its exit status.
#pragma once

#include <vector>

#include "cli/command.hpp"

namespace flockfit::cli {

/// In the order of the help.
[[nodiscard]] std::vector<Command> all_commands();

// In study_commands.cpp.
int fit_command(const Invocation& invocation);
int run_command(const Invocation& invocation);
int compare_command(const Invocation& invocation);
int backtest_command(const Invocation& invocation);
int bench_command(const Invocation& invocation);
int inspect_command(const Invocation& invocation);

// In models/.
int predict_command(const Invocation& invocation);
int optimize_command(const Invocation& invocation);
int export_command(const Invocation& invocation);
int forecast_command(const Invocation& invocation);
int update_command(const Invocation& invocation);

// In evaluate.cpp.
int evaluate_command(const Invocation& invocation);

/// The declarations of `plugin list`, `plugin check` and the others of that group.
[[nodiscard]] std::vector<Command> plugin_commands();

}  // namespace flockfit::cli
