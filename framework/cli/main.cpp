#include <algorithm>
#include <csignal>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/signals.hpp"

namespace flockfit::cli {
namespace {

constexpr std::size_t most_threads = 1024;

bool asks_for_help(const std::string& argument) {
  return argument == "--help" || argument == "-h" || argument == "help";
}

/// Takes the command's words from the front of the arguments. Null if they ask for the general help.
const Command* take_command(const std::vector<Command>& commands, std::vector<std::string>& arguments) {
  const auto in_group = [&](const Command& command) { return command.name.starts_with(arguments.front() + " "); };
  const std::size_t words = std::min<std::size_t>(std::ranges::any_of(commands, in_group) ? 2 : 1, arguments.size());
  if (asks_for_help(arguments[words - 1])) return nullptr;
  const std::string name = join(std::span(arguments).first(words), " ");
  const auto found = std::ranges::find(commands, name, &Command::name);
  if (found == commands.end()) {
    std::vector<std::string> names;
    for (const Command& command : commands) {
      if (!command.hidden) names.push_back(command.name);
    }
    throw InputError("'{}' is not a command. {}", name, suggest(name, names));
  }
  arguments.erase(arguments.begin(), arguments.begin() + words);
  return &*found;
}

/// Runs the command that the arguments name, and returns its exit status.
int dispatch(std::vector<std::string> arguments) {
  // No word after -- is an option of ours, not even --help.
  const auto dashes = std::ranges::find(arguments, "--");
  const std::vector<std::string> rest(dashes + (dashes == arguments.end() ? 0 : 1), arguments.end());
  arguments.erase(dashes, arguments.end());
  if (std::ranges::count(arguments, "--version") > 0) {
    print_result(fmt::format("flockfit {}\n", version()));
    return 0;
  }
  const std::vector<Command> commands = all_commands();
  if (arguments.empty()) throw InputError("name a command.\n\n{}", general_help(commands));
  if (arguments.size() > 1 && arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  const Command* command = take_command(commands, arguments);
  if (command == nullptr || std::ranges::count(arguments, "--help") + std::ranges::count(arguments, "-h") > 0) {
    print_result(command == nullptr ? general_help(commands) : command_help(*command));
    return 0;
  }

  const Invocation invocation = parse_arguments(*command, arguments, rest);
  const std::optional<std::size_t> threads = invocation.count("threads");
  if (threads && (*threads < 1 || *threads > most_threads)) {
    throw InputError("--threads {} must be from 1 to {}", *threads, most_threads);
  }
  const Executor executor(threads.value_or(0), interrupt_token());
  return command->run(invocation);
}

}  // namespace
}  // namespace flockfit::cli

int main(int count, char** arguments) {
  using namespace flockfit::cli;
  // With this signal ignored, a write past the limit on file sizes fails with a message, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  name_crashing_plugins();
  int status = 0;
  try {
    status = dispatch({arguments + 1, arguments + count});
    flush_results();
  } catch (...) {
    status = report_current_error();
  }
  die_if_interrupted();
  return status;
}
