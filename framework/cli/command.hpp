#pragma once

#include <string>
#include <vector>

#include "cli/invocation.hpp"

namespace flockfit::cli {

struct Option {
  std::string name;
  /// What the help calls its value; empty for a flag.
  std::string value;
  std::string help;
  bool repeatable = false;
};

/// Help, checks of the arguments and shell completion all come from this declaration.
struct Command {
  /// One word, or two such as "plugin list".
  std::string name;
  /// "NAME..." takes one or more.
  std::vector<std::string> operands;
  std::string summary;
  /// Besides --threads, --plugin-dir, --quiet and --help, which every command takes.
  std::vector<Option> options;
  /// Returns the exit status.
  int (*run)(const Invocation&);
  /// For commands that only the program itself calls.
  bool hidden = false;
};

[[nodiscard]] std::vector<Command> all_commands();

/// A command's own options, and those that all take.
[[nodiscard]] std::vector<Option> options_of(const Command& command);

/// --set, for each command that reads a table.
[[nodiscard]] Option set_option();

// Each group is declared in the source file of its name.
[[nodiscard]] std::vector<Command> study_commands();
[[nodiscard]] std::vector<Command> model_commands();
[[nodiscard]] std::vector<Command> series_commands();
[[nodiscard]] std::vector<Command> inspect_commands();
[[nodiscard]] std::vector<Command> plugin_commands();
[[nodiscard]] std::vector<Command> manual_commands();

}  // namespace flockfit::cli
