#include "cli/help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/installation.hpp"
#include "base/text.hpp"

namespace flockfit::cli {
namespace {

constexpr std::string_view man_template = R"(.TH FLOCKFIT 1 "" "flockfit {}"
.SH NAME
flockfit \- compare optimizers, and tune LS-SVM models for numbers, classes and series
.SH SYNOPSIS
.B flockfit
.I COMMAND
.RI [ ARGUMENT ...]
.RI [ OPTION ...]
.SH DESCRIPTION
Results go to standard output; progress, warnings and errors go to standard error.
.SH COMMANDS
{}.SH OPTIONS OF EVERY COMMAND
{}.SH ENVIRONMENT
.TP
.B FLOCKFIT_PLUGIN_PATH
More folders to load plugins from, separated by colons.
.SH EXIT STATUS
0 done, 2 the input is wrong, 1 anything else failed, 130 interrupted.
.SH SEE ALSO
The manual and the examples are in share/doc/flockfit, beside the program's bin folder.
)";

constexpr std::string_view completion_script = R"script(_flockfit() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} choices=
  case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  # Where nothing matches, the shell offers file names.
  [[ $choices != -* || $current == -* ]] && mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}}
complete -o default -F _flockfit flockfit
)script";

/// "--out DIR".
std::string option_usage(const CommandOption& option) {
  return "--" + option.name + (option.value.empty() ? "" : " " + option.value);
}

/// A term that is wider than its column gets a line of its own, so that the descriptions stay aligned.
std::string help_entry(std::string_view term, std::size_t width, std::string_view description) {
  if (term.size() >= width) return fmt::format("  {}\n  {:{}} {}\n", term, "", width, description);
  return fmt::format("  {:{}} {}\n", term, width, description);
}

std::string roff(std::string_view text) {
  std::string escaped;
  for (const char letter : text) escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string(1, letter);
  return escaped;
}

std::string man_options(const std::vector<CommandOption>& options) {
  std::string text;
  for (const CommandOption& option : options)
    text += fmt::format(".TP\n.B {}\n{}.\n", roff(option_usage(option)), roff(option.help));
  return text;
}

std::string completion_case(std::string_view pattern, const std::vector<std::string>& choices) {
  return fmt::format("    {}) choices=\"{}\" ;;\n", pattern, join(choices, " "));
}

}  // namespace

std::string general_help(const std::vector<Command>& commands) {
  std::string text = "flockfit compares optimizers, and tunes LS-SVM models for numbers, classes and series.\n\n";
  for (const Command& command : commands) {
    if (!command.hidden) text += help_entry(usage(command), 33, command.summary);
  }
  return text + "\nflockfit COMMAND --help lists a command's options.\n";
}

std::string command_help(const Command& command) {
  std::string text = fmt::format("{} [OPTIONS]\n\n{}.\n\n", usage(command), command.summary);
  for (const CommandOption& option : options_of(command)) {
    text += help_entry(option_usage(option), 19, option.help + (option.repeatable ? " (repeatable)" : ""));
  }
  return text;
}

std::string man_page(const std::vector<Command>& commands) {
  std::string entries;
  for (const Command& command : commands) {
    if (command.hidden) continue;
    entries +=
        fmt::format(".SS {}\n{}.\n{}", roff(usage(command)), roff(command.summary), man_options(command.options));
  }
  return fmt::format(man_template, version(), entries, man_options(options_of({})));
}

std::string bash_completion(const std::vector<Command>& commands) {
  std::string cases;
  std::map<std::string, std::vector<std::string>> next_words;
  for (const Command& command : commands) {
    if (command.hidden) continue;
    const std::vector<std::string> words = split(command.name, ' ');
    if (std::ranges::count(next_words[""], words.front()) == 0) next_words[""].push_back(words.front());
    if (words.size() > 1) next_words[words.front()].push_back(words.back());
    std::vector<std::string> options;
    for (const CommandOption& option : options_of(command)) options.push_back("--" + option.name);
    cases += completion_case(fmt::format("\"{} \"*", command.name), options);
  }
  for (const auto& [typed, words] : next_words) cases += completion_case(fmt::format("\"{} \"", typed), words);
  return fmt::format(completion_script, cases);
}

}  // namespace flockfit::cli
