#include "cli/command.hpp"

namespace flockfit::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const auto group : {
           study_commands,
           model_commands,
           series_commands,
           inspect_commands,
           manual_commands,
           plugin_commands,
       }) {
    for (Command& command : group()) commands.push_back(std::move(command));
  }
  return commands;
}

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  options.push_back({"threads", "N", "How many threads work; no result depends on it (default: one for each core)"});
  options.push_back({"plugin-dir", "DIR", "Also load plugins from this folder", true});
  options.push_back({"quiet", "", "Show no progress and no notes"});
  options.push_back({"help", "", "Describe the command"});
  return options;
}

Option set_option() {
  return {"set", "KEY=VALUE", "Set a pipeline key, as in --set data.sheet=Sheet2", true};
}

}  // namespace flockfit::cli
