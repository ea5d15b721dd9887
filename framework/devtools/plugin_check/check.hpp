#pragma once

#include <string>
#include <vector>

#include "host/catalog.hpp"

namespace flockfit::devtools {

/// The plugin under test, which the catalog knows by its label.
struct Specimen {
  const host::Catalog& catalog;
  host::Configured plugin;
};

struct Check {
  std::string name;
  /// Returns what it saw, and throws for a defect.
  std::string (*run)(const Specimen&);
  /// Whether it is repeated for each other value of the plugin's flags and choices.
  bool with_every_choice = true;
};

[[nodiscard]] std::vector<Check> optimizer_checks();
[[nodiscard]] std::vector<Check> kernel_checks();
[[nodiscard]] std::vector<Check> encoding_checks();
[[nodiscard]] std::vector<Check> problem_checks();

}  // namespace flockfit::devtools
