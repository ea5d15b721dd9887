#include "cli/command.hpp"

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"

namespace flockfit::cli {
namespace {

namespace po = boost::program_options;

std::vector<po::option> split_arguments(const std::vector<CommandOption>& options,
                                        const std::vector<std::string>& arguments) {
  po::options_description description;
  std::vector<std::string> names;
  for (const CommandOption& option : options) {
    names.push_back("--" + option.name);
    if (option.value.empty()) {
      description.add_options()(option.name.c_str(), "");
    } else {
      description.add_options()(option.name.c_str(), po::value<std::string>());
    }
  }
  try {
    // An abbreviation that works today would break when another option arrives.
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    return po::command_line_parser(arguments).options(description).style(style).run().options;
  } catch (const po::unknown_option& unknown) {
    const std::string name = unknown.get_option_name();
    throw InputError("{} is not an option of this command. {}", name, suggest(name, names));
  } catch (const po::error& problem) {
    throw InputError("{}", problem.what());
  }
}

void require_operands(const Command& command, const std::vector<std::string>& given) {
  const std::vector<std::string>& wanted = command.operands;
  if (given.size() < wanted.size()) {
    throw InputError("{} is missing. Usage: {}", wanted[given.size()], usage(command));
  }
  if (given.size() > wanted.size() && (wanted.empty() || !wanted.back().ends_with("..."))) {
    throw InputError("'{}' is one argument too many. Usage: {}", given[wanted.size()], usage(command));
  }
}

template <class Number>
std::optional<Number> parse_option(const Invocation& invocation, const std::string& option, std::string_view form) {
  if (!invocation.has(option)) return std::nullopt;
  const std::string text = invocation.text(option);
  Number number{};
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) {
    throw InputError("--{} {} must be {}", option, text, form);
  }
  return number;
}

}  // namespace

std::vector<std::string> Invocation::all(const std::string& option) const {
  return has(option) ? options.at(option) : std::vector<std::string>();
}

std::string Invocation::text(const std::string& option, const std::string& fallback) const {
  return has(option) ? options.at(option).back() : fallback;
}

std::optional<double> Invocation::number(const std::string& option) const {
  return parse_option<double>(*this, option, "a number, such as 0.9");
}

std::optional<std::size_t> Invocation::count(const std::string& option) const {
  return parse_option<std::size_t>(*this, option, "a whole number that is not negative");
}

std::vector<std::filesystem::path> Invocation::plugin_folders() const {
  const std::vector<std::string> folders = all("plugin-dir");
  return {folders.begin(), folders.end()};
}

std::vector<CommandOption> options_of(const Command& command) {
  std::vector<CommandOption> options = command.options;
  options.push_back({"threads", "N", "How many threads work; no result depends on it (default: one for each core)"});
  options.push_back({"plugin-dir", "DIR", "Also load plugins from this folder", true});
  options.push_back({"quiet", "", "Show no progress and no notes"});
  options.push_back({"help", "", "Describe the command"});
  return options;
}

std::string usage(const Command& command) {
  std::string text = "flockfit " + command.name;
  for (const std::string& operand : command.operands) text += " " + operand;
  return text + (command.takes_program ? " [-- PROGRAM...]" : "");
}

Invocation parse_arguments(const Command& command, const std::vector<std::string>& arguments,
                           const std::vector<std::string>& rest) {
  const std::vector<CommandOption> options = options_of(command);
  Invocation invocation{.command = command.name};
  for (const po::option& given : split_arguments(options, arguments)) {
    const std::string value = given.value.empty() ? "" : given.value.front();
    if (given.position_key >= 0) {
      invocation.operands.push_back(value);
      continue;
    }
    const CommandOption& option = *std::ranges::find(options, given.string_key, &CommandOption::name);
    if (invocation.has(option.name) && !option.repeatable && !option.value.empty()) {
      throw InputError("--{} is given twice; keep one", option.name);
    }
    invocation.options[option.name].push_back(value);
  }
  for (const std::string& word : rest) {
    const bool is_program = command.takes_program && invocation.operands.size() >= command.operands.size();
    (is_program ? invocation.program : invocation.operands).push_back(word);
  }
  require_operands(command, invocation.operands);
  return invocation;
}

}  // namespace flockfit::cli
