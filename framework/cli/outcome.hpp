#pragma once

#include "base/text.hpp"

namespace flockfit::cli {

/// What a command tells the user at its end.
struct Outcome {
  /// For standard output.
  std::string text;
  Notes notes;
  Notes warnings;
};

}  // namespace flockfit::cli
