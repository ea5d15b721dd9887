#include "io/pipeline/table_reader.hpp"

#include <algorithm>
#include <cmath>

#include "io/pipeline/pipeline.hpp"
#include "tune/spec_check.hpp"

namespace flockfit::pipeline {
namespace {

/// Empty if no table has such a key.
std::string table_with_key(std::string_view wanted) {
  std::string found;
  Pipeline pipeline;
  list_tables(pipeline, [&](const char* table, bool /*is_present*/, const auto& list) {
    list([&](const char* key, auto&) {
      if (key == wanted && found.empty()) found = table;
    });
  });
  return found;
}

}  // namespace

const toml::node* TableReader::take(const std::string& name) {
  known_.push_back(name);
  return table_.get(name);
}

const toml::table* TableReader::take_table(const std::string& name) {
  const toml::node* value = take(name);
  if (value == nullptr) return nullptr;
  if (value->is_table()) return value->as_table();
  const std::string home = table_with_key(name);
  document_.refuse(
      *value, prefix_ + name,
      home.empty() ? fmt::format("must be a table, written [{}]", prefix_ + name) : "belongs under [" + home + "]");
}

void TableReader::refuse_unknown_keys() const {
  for (const auto& [key, value] : table_) {
    const std::string name(key.str());
    if (std::ranges::find(known_, name) != known_.end()) continue;
    std::string advice = suggest(name, known_);
    if (const std::string home = table_with_key(name); !home.empty() && home + "." != prefix_)
      advice = fmt::format("It belongs under [{}].", home);
    if (name == "seed") advice = "It belongs at the top, before any table.";
    document_.refuse(value, prefix_ + name,
                     fmt::format("is not a known {}. {}", value.is_table() ? "table" : "key", advice));
  }
}

void TableReader::read(const toml::node& value, const std::string& key, bool& field) const {
  if (!value.is_boolean()) document_.refuse(value, key, "must be true or false, without quotes");
  field = value.as_boolean()->get();
}

void TableReader::read(const toml::node& value, const std::string& key, std::size_t& field) const {
  // A number such as 1e4 is whole, though TOML calls it a float.
  constexpr double largest_exact = 0x1p53;
  const double real = value.is_floating_point() ? value.as_floating_point()->get() : -1;
  const bool whole_real = real >= 0 && real <= largest_exact && real == std::floor(real);
  const std::int64_t whole = value.is_integer() ? value.as_integer()->get() : whole_real ? std::llround(real) : -1;
  if (whole < 0) document_.refuse(value, key, "must be a whole number that is not negative, without quotes");
  require_in_range(value, key, static_cast<double>(whole));
  field = whole;
}

void TableReader::read(const toml::node& value, const std::string& key, double& field) const {
  field = value.value_or(std::nan(""));
  if (!std::isfinite(field)) document_.refuse(value, key, "must be a number, without quotes");
  require_in_range(value, key, field);
}

void TableReader::read(const toml::node& value, const std::string& key, std::string& field) const {
  field = document_.spelling(value, key);
}

void TableReader::read(const toml::node& value, const std::string& key, std::filesystem::path& field) const {
  const std::string text = document_.spelling(value, key);
  field = text.empty() || text == "-" ? std::filesystem::path(text) : document_.folder_of(value) / text;
}

std::size_t TableReader::position_among(const toml::node& value, const std::string& key,
                                        const std::vector<std::string>& names) const {
  const std::string name = document_.spelling(value, key);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) document_.refuse(value, key, "is not known. " + suggest(name, names));
  return found - names.begin();
}

void TableReader::require_in_range(const toml::node& value, const std::string& key, double number) const try {
  tune::require_in_range(key, number);
} catch (const tune::KeyError& error) {
  document_.refuse(value, key, error.complaint);
}

}  // namespace flockfit::pipeline
