#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace flockfit::pipeline {

/// A pipeline's TOML with the command line's settings laid over it. It knows where each value came from.
class Document {
 public:
  Document(std::string_view text, std::filesystem::path file);

  /// Takes KEY=VALUE. A value that is not TOML is text, or a list of texts if it stands in brackets.
  void set(const std::string& setting);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const toml::table& root() const { return root_; }

  /// What a relative path in this value is relative to.
  [[nodiscard]] std::filesystem::path folder_of(const toml::node& value) const;

  /// A single value as text. One from the command line keeps its spelling, so 1.50 can name a column.
  [[nodiscard]] std::string spelling(const toml::node& value, const std::string& key) const;

  /// "run.toml, line 7", or "--set".
  [[nodiscard]] std::string place_of(const toml::node& value) const;

  /// Throws InputError: "PLACE: KEY = VALUE COMPLAINT".
  [[noreturn]] void refuse(const toml::node& value, const std::string& key, std::string_view complaint) const;

 private:
  std::filesystem::path file_;
  toml::table root_;
  std::map<std::string, std::string> spellings_;
};

/// A TOML string that reads back as this text.
[[nodiscard]] std::string quoted(std::string_view text);

}  // namespace flockfit::pipeline
