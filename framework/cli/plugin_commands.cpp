#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "devtools/description.hpp"
#include "devtools/devtools.hpp"

namespace flockfit::cli {
namespace {

int list_plugins(const Invocation& invocation) {
  Notes warnings;
  const devtools::Plugins plugins = devtools::all_plugins(invocation.catalog(), warnings);
  print_result(invocation.has("markdown") ? devtools::plugin_reference(plugins) : devtools::plugin_listing(plugins));
  flush_results();
  print_warnings(warnings);
  return 0;
}

int show_plugin(const Invocation& invocation) {
  print_result(devtools::plugin_details(*invocation.catalog().load(invocation.operands[0])));
  return 0;
}

int new_plugin(const Invocation& invocation) {
  const devtools::NewPlugin request{invocation.operands[0], invocation.operands[1], invocation.text("out"),
                                    invocation.has("force")};
  print_result(devtools::create_plugin_project(request, invocation.catalog()));
  return 0;
}

devtools::PluginCheckRequest check_request(const Invocation& invocation) {
  devtools::PluginCheckRequest request{invocation.operands[0], invocation.plugin_folders()};
  request.seconds = invocation.number("seconds").value_or(request.seconds);
  return request;
}

int check_plugin(const Invocation& invocation) {
  const auto print_line = [](const std::string& line) {
    print_result(line + '\n');
    flush_results();
  };
  return devtools::check_plugin(check_request(invocation), print_line) ? 0 : 1;
}

int probe_plugin(const Invocation& invocation) {
  devtools::probe_plugin(check_request(invocation), invocation.operands[1]);
  return 0;
}

}  // namespace

std::vector<Command> plugin_commands() {
  return {
      {"plugin list",
       {},
       "List the plugins",
       {{"markdown", "", "Print the whole reference, as Markdown"}},
       list_plugins},
      {"plugin show", {"NAME"}, "Describe a plugin and its options", {}, show_plugin},
      {"plugin new",
       {"KIND", "NAME"},
       "Start your own optimizer, pareto (optimizer), kernel, encoding or problem",
       {{"out", "DIR", "The folder for the project (default: NAME)"},
        {"force", "", "Replace the project's files, and allow a name that a plugin has already"}},
       new_plugin},
      {"plugin check",
       {"LIBRARY"},
       "Test whether a plugin is sound, given its file or its name",
       {{"seconds", "S", "The time limit of each check (default: 30)"}},
       check_plugin},
      {"plugin bench",
       {"NAME..."},
       "Rank optimizers or chains on the test functions",
       {{"dimensions", "N", "Of each function (default: 10)"},
        {"evaluations", "N", "The budget of each search (default: 5000)"},
        {"repeats", "N", "Searches of each function, each with a shift and rotation of its own (default: 10)"},
        {"seed", "N", "Of the shifts, the rotations and the optimizers (default: 0)"},
        {"out", "DIR", "Also write the tables, figures and pipeline to this folder"},
        {"force", "", "Replace the results of an earlier run in the folder"},
        {"resume", "", "Carry on from the folder's journal"}},
       bench_command},
      {"plugin probe", {"LIBRARY", "CHECK"}, "Run one check for plugin check", {}, probe_plugin, true},
  };
}

}  // namespace flockfit::cli
