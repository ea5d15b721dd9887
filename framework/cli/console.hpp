// Results go to standard output, and all else to standard error.
#pragma once

#include <string_view>

#include "base/text.hpp"

namespace flockfit::cli {

/// What a command tells the user at its end.
struct Outcome {
  /// For standard output.
  std::string text;
  Notes notes;
  Notes warnings;
};

/// Both throw Failure if the output cannot be written.
void print_result(std::string_view text);
void flush_results();

void print_notes(const Notes& notes);
void print_warnings(const Notes& warnings);

/// Prints the exception that is being handled, and returns the exit status that it stands for.
[[nodiscard]] int report_current_error();

}  // namespace flockfit::cli
