#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "base/names.hpp"
#include "io/pipeline/document.hpp"

namespace flockfit::pipeline {

/// Reads one table's keys into the fields that a `list_keys` function names. An absent key leaves its field alone.
class TableReader {
 public:
  /// `prefix` is the table's name and a dot, or empty at the top.
  TableReader(const Document& document, const toml::table& table, std::string prefix)
      : document_(document), table_(table), prefix_(std::move(prefix)) {}

  template <class Field>
  void operator()(const char* name, Field& field) {
    if (const toml::node* value = take(name)) read(*value, prefix_ + name, field);
  }

  /// The key's value, or null. Either way the key is known from now on.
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

  const Document& document_;
  const toml::table& table_;
  std::string prefix_;
  std::vector<std::string> known_;
};

}  // namespace flockfit::pipeline
