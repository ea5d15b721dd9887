#include "cli/arguments.hpp"

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/help.hpp"

namespace flockfit::cli {
namespace {

namespace po = boost::program_options;

std::vector<po::option> split_arguments(const std::vector<Option>& options, const std::vector<std::string>& arguments) {
  po::options_description description;
  std::vector<std::string> names;
  for (const Option& option : options) {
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

}  // namespace

Invocation parse_arguments(const Command& command, const std::vector<std::string>& arguments) {
  const std::vector<Option> options = options_of(command);
  Invocation invocation{.command = command.name};
  for (const po::option& given : split_arguments(options, arguments)) {
    const std::string value = given.value.empty() ? "" : given.value.front();
    if (given.position_key >= 0) {
      invocation.operands.push_back(value);
      continue;
    }
    const Option& option = *std::ranges::find(options, given.string_key, &Option::name);
    if (invocation.has(option.name) && !option.repeatable && !option.value.empty()) {
      throw InputError("--{} is given twice; keep one", option.name);
    }
    invocation.options[option.name].push_back(value);
  }
  require_operands(command, invocation.operands);
  return invocation;
}

}  // namespace flockfit::cli
