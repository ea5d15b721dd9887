// How a command is declared, and how a command line is parsed against that declaration.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/catalog.hpp"

namespace flockfit::cli {

/// A command line that has been checked against its command's declaration.
struct Invocation {
  std::string command;
  std::vector<std::string> operands;
  /// The words after --, for a command that takes a program.
  std::vector<std::string> program;
  /// By long name, with a value for each time that the option was given. A flag's value is empty.
  std::map<std::string, std::vector<std::string>> options;

  [[nodiscard]] bool has(const std::string& option) const { return options.contains(option); }
  [[nodiscard]] std::vector<std::string> all(const std::string& option) const;
  [[nodiscard]] std::string text(const std::string& option, const std::string& fallback = "") const;

  /// Each throws InputError, naming the option, for a value of another form.
  [[nodiscard]] std::optional<double> number(const std::string& option) const;
  [[nodiscard]] std::optional<std::size_t> count(const std::string& option) const;

  [[nodiscard]] std::vector<std::filesystem::path> plugin_folders() const;
  /// A catalog that also looks in the folders of --plugin-dir.
  [[nodiscard]] host::Catalog catalog() const { return host::Catalog(plugin_folders(), "--plugin-dir"); }
};

struct CommandOption {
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
  std::vector<CommandOption> options;
  /// Returns the exit status.
  int (*run)(const Invocation&);
  /// For commands that only the program itself calls.
  bool hidden = false;
  /// Whether "-- PROGRAM ARGUMENTS..." may follow its operands.
  bool takes_program = false;
};

/// A command's own options, and those that all take.
[[nodiscard]] std::vector<CommandOption> options_of(const Command& command);

/// "flockfit predict MODEL DATA".
[[nodiscard]] std::string usage(const Command& command);

/// `arguments` are those after the command's name, and `rest` those after --. Throws InputError if they do not fit its
/// declaration.
[[nodiscard]] Invocation parse_arguments(const Command& command, const std::vector<std::string>& arguments,
                                         const std::vector<std::string>& rest);

}  // namespace flockfit::cli
