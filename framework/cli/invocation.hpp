#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace flockfit::cli {

/// A command line that has been checked against its command's declaration.
struct Invocation {
  std::string command;
  std::vector<std::string> operands;
  /// By long name, with a value for each time that the option was given. A flag's value is empty.
  std::map<std::string, std::vector<std::string>> options;

  [[nodiscard]] bool has(const std::string& option) const { return options.contains(option); }
  [[nodiscard]] std::vector<std::string> all(const std::string& option) const;
  [[nodiscard]] std::string text(const std::string& option, const std::string& preset = "") const;

  /// Each throws InputError, naming the option, for a value of another form.
  [[nodiscard]] std::optional<double> number(const std::string& option) const;
  [[nodiscard]] std::optional<std::size_t> count(const std::string& option) const;

  [[nodiscard]] std::vector<std::filesystem::path> plugin_folders() const;
};

}  // namespace flockfit::cli
