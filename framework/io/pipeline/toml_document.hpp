#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include <flockfit/spec.hpp>
#include "base/names.hpp"

namespace flockfit::pipeline {

/// A pipeline's TOML with the command line's settings laid over it. It knows where each value came from.
class TomlDocument {
 public:
  TomlDocument(std::string_view text, std::filesystem::path file);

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

  /// Throws an InputError that names the value's place, key and text, followed by the complaint.
  [[noreturn]] void refuse(const toml::node& value, const std::string& key, std::string_view complaint) const;

 private:
  std::filesystem::path file_;
  toml::table root_;
  std::map<std::string, std::string> spellings_;
};

/// A TOML string that reads back as this text.
[[nodiscard]] std::string quoted(std::string_view text);

/// Reads one table's keys into the fields that a `list_keys` function names. An absent key leaves its field alone.
class KeyReader {
 public:
  /// `prefix` is the table's name and a dot, or empty at the top.
  KeyReader(const TomlDocument& document, const toml::table& table, std::string prefix)
      : document_(document), table_(table), prefix_(std::move(prefix)) {}

  template <class Field>
  void operator()(const char* name, Field& field) {
    if (const toml::node* value = take(name)) read(*value, prefix_ + name, field);
  }

  /// The key's value, or null if it is absent. Marks the key as known.
  const toml::node* take(const std::string& name);

  /// The same for a key that must be a table.
  const toml::table* take_table(const std::string& name);

  /// Throws InputError for the first key that nothing asked for.
  void refuse_unknown_keys() const;

 private:
  void read(const toml::node& value, const std::string& key, bool& field) const;
  void read(const toml::node& value, const std::string& key, std::size_t& field) const;
  void read(const toml::node& value, const std::string& key, double& field) const;
  void read(const toml::node& value, const std::string& key, std::string& field) const;
  void read(const toml::node& value, const std::string& key, std::filesystem::path& field) const;

  void read(const toml::node& value, const std::string& key, std::map<std::string, double>& field) const;
  void read(const toml::node& value, const std::string& key, Member& field) const;

  template <class Enum>
  requires std::is_enum_v<Enum>
  void read(const toml::node& value, const std::string& key, Enum& field) const {
    field = static_cast<Enum>(position_among(value, key, names_of(field)));
  }

  template <class Value>
  void read(const toml::node& value, const std::string& key, std::optional<Value>& field) const {
    read(value, key, field.emplace());
  }

  /// A single value is a list of one.
  template <class Item>
  void read(const toml::node& value, const std::string& key, std::vector<Item>& field) const {
    field.clear();
    if (!value.is_array()) return read(value, key, field.emplace_back());
    for (const toml::node& item : *value.as_array()) read(item, key, field.emplace_back());
  }

  template <class Item>
  void read(const toml::node& value, const std::string& key, std::variant<Item, std::vector<Item>>& field) const {
    if (value.is_array()) return read(value, key, field.template emplace<1>());
    read(value, key, field.template emplace<0>());
  }

  [[nodiscard]] std::size_t position_among(const toml::node& value, const std::string& key,
                                           const std::vector<std::string>& names) const;
  void require_in_range(const toml::node& value, const std::string& key, double number) const;

  const TomlDocument& document_;
  const toml::table& table_;
  std::string prefix_;
  std::vector<std::string> known_;
};

}  // namespace flockfit::pipeline
