// Runs this program again for work that may crash or hang.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace flockfit::devtools {

struct ChildResult {
  /// What the child gave to `answer_parent`.
  std::string answer;
  /// Empty if it answered and exited with status 0. Otherwise how it ended: "it crashed: Segmentation fault",
  /// and then what it last gave to `note_activity`.
  std::string failure;
  bool timed_out = false;
};

/// Kills the child after `seconds`. What it prints goes to standard error.
[[nodiscard]] ChildResult run_child(std::vector<std::string> arguments, double seconds);

/// For the child: it ends if its parent does, and leaves no core file.
void bind_to_parent();

/// For the child: says what it is about to do, such as "in a search with 1 objective", in case it never answers.
void note_activity(const std::string& activity);

/// For the child. A plugin may print anything, so the answer has a channel of its own.
void answer_parent(std::string_view answer);

}  // namespace flockfit::devtools
