#include "cli/console.hpp"
#include "cli/manuals.hpp"

namespace flockfit::cli {
namespace {

template <std::string (*document)(const std::vector<Command>&)>
int print_manual(const Invocation&) {
  print_result(document(all_commands()));
  return 0;
}

}  // namespace

std::vector<Command> manual_commands() {
  return {{.name = "manual man", .summary = "Print the man page", .run = print_manual<man_page>, .hidden = true},
          {.name = "manual bash",
           .summary = "Print the completion script",
           .run = print_manual<bash_completion>,
           .hidden = true}};
}

}  // namespace flockfit::cli
