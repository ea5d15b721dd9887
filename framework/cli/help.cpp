#include "cli/help.hpp"

#include <fmt/format.h>

namespace flockfit::cli {

std::string usage(const Command& command) {
  std::string text = "flockfit " + command.name;
  for (const std::string& operand : command.operands) text += " " + operand;
  return text;
}

std::string usage(const Option& option) {
  return "--" + option.name + (option.value.empty() ? "" : " " + option.value);
}

std::string general_help(const std::vector<Command>& commands) {
  std::string text = "flockfit tunes LS-SVM regression models.\n\n";
  for (const Command& command : commands) {
    if (!command.hidden) text += fmt::format("  {:<33} {}\n", usage(command), command.summary);
  }
  return text + "\nflockfit COMMAND --help lists a command's options.\n";
}

std::string command_help(const Command& command) {
  std::string text = fmt::format("{} [OPTIONS]\n\n{}.\n\n", usage(command), command.summary);
  for (const Option& option : options_of(command)) {
    text += fmt::format("  {:<18} {}{}\n", usage(option), option.help, option.repeatable ? " (repeatable)" : "");
  }
  return text;
}

}  // namespace flockfit::cli
