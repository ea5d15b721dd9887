#include "io/pipeline/toml_document.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/error.hpp"
#include "base/keys.hpp"
#include "base/text.hpp"
#include "io/pipeline/pipeline.hpp"
#include "tune/spec_check.hpp"

namespace flockfit::pipeline {
namespace {

constexpr std::size_t longest_pipeline = 4 << 20;
/// The parser recurses on each dot of a key, so too many would overflow the stack.
constexpr std::size_t most_dots_in_a_key = 1000;

bool is_from_file(const toml::node& value) {
  return value.source().path != nullptr;
}

toml::table as_text_value(const std::string& value) {
  if (!value.starts_with('[') || !value.ends_with(']')) return toml::table{{"value", value}};
  toml::array items;
  for (const std::string& item : split(std::string_view(value).substr(1, value.size() - 2), ',')) items.push_back(item);
  return toml::table{{"value", items}};
}

toml::table parse_setting_value(const std::string& value) {
  // TOML would drop everything after the # as a comment.
  if (value.find('#') != std::string::npos && !value.ends_with('"') && !value.ends_with(']'))
    return as_text_value(value);
  try {
    return toml::parse("value = " + value);
  } catch (const toml::parse_error&) {
    return as_text_value(value);
  }
}

/// A parameter's name can hold dots of its own.
std::vector<std::string> key_parts(const std::string& key) {
  constexpr std::string_view parameters = "parameters.";
  if (key.starts_with(parameters)) return {"parameters", key.substr(parameters.size())};
  return split(key, '.');
}

std::string as_toml(const toml::node& value) {
  std::ostringstream text;
  text << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return text.str();
}

void require_shallow_keys(std::string_view text, const std::filesystem::path& file) {
  std::size_t dots = 0;
  for (const char letter : text) {
    dots = letter == '\n' || letter == ',' ? 0 : dots + (letter == '.' ? 1 : 0);
    if (dots > most_dots_in_a_key) throw InputError("{} has a key of over {} parts", file.string(), most_dots_in_a_key);
  }
}

/// The name of the first pipeline table that has this key, or empty.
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

TomlDocument::TomlDocument(std::string_view text, std::filesystem::path file) : file_(std::move(file)) {
  if (text.size() > longest_pipeline) {
    throw InputError("{} is too long for a pipeline (over 4 MB). For a table, use `flockfit fit`.", file_.string());
  }
  require_shallow_keys(text, file_);
  try {
    root_ = toml::parse(text, file_.string());
  } catch (const toml::parse_error& problem) {
    const bool has_backslash = problem.description().find("escape") != std::string_view::npos;
    throw InputError("{}, line {}: {}. A pipeline is TOML in UTF-8{}.", file_.string(), problem.source().begin.line,
                     problem.description(),
                     has_backslash                  ? "; write paths with /, or between single quotes"
                     : file_.extension() != ".toml" ? "; for a table, use `flockfit fit`"
                                                    : ", and text stands between plain double quotes");
  }
}

void TomlDocument::set(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw InputError("--set {} is not KEY=VALUE, as in --set search.evaluations=200", setting);
  }
  const std::string key = split(setting.substr(0, equals), '=').front();
  const std::string value = setting.substr(equals + 1);
  const std::vector<std::string> parts = key_parts(key);
  toml::table* table = &root_;
  for (std::size_t depth = 0; depth + 1 < parts.size(); ++depth) {
    table = table->emplace<toml::table>(parts[depth]).first->second.as_table();
    if (table == nullptr) throw InputError("--set {}: {} is a value, and has no keys", setting, parts[depth]);
  }
  const toml::table parsed = parse_setting_value(value);
  parsed["value"].visit([&](const auto& node) { table->insert_or_assign(parts.back(), node); });
  spellings_[key] = value;
}

std::filesystem::path TomlDocument::folder_of(const toml::node& value) const {
  return is_from_file(value) ? file_.parent_path() : std::filesystem::path();
}

std::string TomlDocument::spelling(const toml::node& value, const std::string& key) const {
  if (const auto* text = value.as_string()) return text->get();
  if (!value.is_value()) refuse(value, key, "must be text");
  if (const auto typed = spellings_.find(key); typed != spellings_.end() && !typed->second.starts_with('[')) {
    return typed->second;
  }
  return value.is_floating_point() ? fmt::format("{}", value.as_floating_point()->get()) : as_toml(value);
}

std::string TomlDocument::place_of(const toml::node& value) const {
  return is_from_file(value) ? fmt::format("{}, line {}", file_.string(), value.source().begin.line) : "--set";
}

void TomlDocument::refuse(const toml::node& value, const std::string& key, std::string_view complaint) const {
  constexpr std::size_t longest_shown = 60;
  const std::string shown = value.is_floating_point() ? spelling(value, key) : as_toml(value);
  const bool brief = !value.is_table() && shown.size() <= longest_shown;
  throw InputError("{}: {}{} {}", place_of(value), key, brief ? " = " + shown : "", complaint);
}

std::string quoted(std::string_view text) {
  return as_toml(toml::value<std::string>(text));
}

const toml::node* KeyReader::take(const std::string& name) {
  known_.push_back(name);
  return table_.get(name);
}

const toml::table* KeyReader::take_table(const std::string& name) {
  const toml::node* value = take(name);
  if (value == nullptr) return nullptr;
  if (value->is_table()) return value->as_table();
  const std::string home = table_with_key(name);
  document_.refuse(
      *value, prefix_ + name,
      home.empty() ? fmt::format("must be a table, written [{}]", prefix_ + name) : "belongs under [" + home + "]");
}

void KeyReader::refuse_unknown_keys() const {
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

void KeyReader::read(const toml::node& value, const std::string& key, bool& field) const {
  if (!value.is_boolean()) document_.refuse(value, key, "must be true or false, without quotes");
  field = value.as_boolean()->get();
}

void KeyReader::read(const toml::node& value, const std::string& key, std::size_t& field) const {
  // A number such as 1e4 is whole, though TOML calls it a float.
  constexpr double largest_exact = 0x1p53;
  const double real = value.is_floating_point() ? value.as_floating_point()->get() : -1;
  const bool whole_real = real >= 0 && real <= largest_exact && real == std::floor(real);
  const std::int64_t whole = value.is_integer() ? value.as_integer()->get() : whole_real ? std::llround(real) : -1;
  if (whole < 0) document_.refuse(value, key, "must be a whole number that is not negative, without quotes");
  require_in_range(value, key, static_cast<double>(whole));
  field = whole;
}

void KeyReader::read(const toml::node& value, const std::string& key, double& field) const {
  field = value.value_or(std::nan(""));
  if (std::isnan(field) || (std::isinf(field) && key != "model.bounds"))
    document_.refuse(value, key, "must be a number, without quotes");
  require_in_range(value, key, field);
}

void KeyReader::read(const toml::node& value, const std::string& key, std::string& field) const {
  field = document_.spelling(value, key);
}

void KeyReader::read(const toml::node& value, const std::string& key, std::filesystem::path& field) const {
  const std::string text = document_.spelling(value, key);
  field = text.empty() || text == "-" ? std::filesystem::path(text) : document_.folder_of(value) / text;
}

void KeyReader::read(const toml::node& value, const std::string& key, std::map<std::string, double>& field) const {
  if (!value.is_table()) document_.refuse(value, key, "must give a number for each name, such as {fault = 5}");
  for (const auto& [name, number] : *value.as_table()) read(number, key, field[std::string(name.str())]);
}

void KeyReader::read(const toml::node& value, const std::string& key, Member& field) const {
  if (!value.is_table())
    document_.refuse(value, key, R"(must be tables, such as {name = "plain", kernel = "adaptive"})");
  KeyReader keys(document_, *value.as_table(), key + ".");
  list_keys(field, keys);
  keys.refuse_unknown_keys();
}

std::size_t KeyReader::position_among(const toml::node& value, const std::string& key,
                                      const std::vector<std::string>& names) const {
  const std::string name = document_.spelling(value, key);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) document_.refuse(value, key, "is not known. " + suggest(name, names));
  return found - names.begin();
}

void KeyReader::require_in_range(const toml::node& value, const std::string& key, double number) const try {
  tune::require_in_range(key, number);
} catch (const tune::KeyError& error) {
  document_.refuse(value, key, error.complaint);
}

}  // namespace flockfit::pipeline
