#include "io/pipeline/document.hpp"

#include <algorithm>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"

namespace flockfit::pipeline {
namespace {

constexpr std::size_t longest_pipeline = 4 << 20;
/// The parser recurses on each dot of a key.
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
  // TOML would take the rest for a comment.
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

}  // namespace

Document::Document(std::string_view text, std::filesystem::path file) : file_(std::move(file)) {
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

void Document::set(const std::string& setting) {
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

std::filesystem::path Document::folder_of(const toml::node& value) const {
  return is_from_file(value) ? file_.parent_path() : std::filesystem::path();
}

std::string Document::spelling(const toml::node& value, const std::string& key) const {
  if (const auto* text = value.as_string()) return text->get();
  if (!value.is_value()) refuse(value, key, "must be text");
  if (const auto typed = spellings_.find(key); typed != spellings_.end() && !typed->second.starts_with('[')) {
    return typed->second;
  }
  return value.is_floating_point() ? fmt::format("{}", value.as_floating_point()->get()) : as_toml(value);
}

std::string Document::place_of(const toml::node& value) const {
  return is_from_file(value) ? fmt::format("{}, line {}", file_.string(), value.source().begin.line) : "--set";
}

void Document::refuse(const toml::node& value, const std::string& key, std::string_view complaint) const {
  constexpr std::size_t longest_shown = 60;
  const std::string shown = value.is_floating_point() ? spelling(value, key) : as_toml(value);
  const bool brief = !value.is_table() && shown.size() <= longest_shown;
  throw InputError("{}: {}{} {}", place_of(value), key, brief ? " = " + shown : "", complaint);
}

std::string quoted(std::string_view text) {
  return as_toml(toml::value<std::string>(text));
}

}  // namespace flockfit::pipeline
