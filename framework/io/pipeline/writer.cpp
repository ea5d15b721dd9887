#include <algorithm>
#include <type_traits>

#include "base/names.hpp"
#include "base/text.hpp"
#include "io/pipeline/pipeline.hpp"
#include "io/pipeline/toml_document.hpp"

namespace flockfit::pipeline {
namespace {

/// Spells values as TOML. The empty text stands for one that is not set.
struct Spelling {
  std::string operator()(bool flag) const { return flag ? "true" : "false"; }
  std::string operator()(std::size_t count) const { return std::to_string(count); }
  std::string operator()(std::int64_t number) const { return std::to_string(number); }

  std::string operator()(double number) const { return real_literal(number); }

  std::string operator()(const std::string& text) const { return text.empty() ? "" : pipeline::quoted(text); }

  std::string operator()(const std::filesystem::path& path) const {
    if (path.empty() || path == "-") return (*this)(path.string());
    const std::filesystem::path whole = std::filesystem::absolute(path);
    std::error_code unresolved;
    const std::filesystem::path resolved = std::filesystem::weakly_canonical(whole, unresolved);
    return (*this)((unresolved ? whole : resolved).string());
  }

  std::string operator()(const Range& range) const {
    return range.low == range.high ? (*this)(range.low) : (*this)(std::vector{range.low, range.high});
  }

  std::string operator()(const std::map<std::string, double>& numbers) const {
    std::vector<std::string> items;
    items.reserve(numbers.size());
    for (const auto& [name, number] : numbers) items.push_back(pipeline::quoted(name) + " = " + (*this)(number));
    return items.empty() ? "" : "{" + join(items, ", ") + "}";
  }

  std::string operator()(const std::vector<Member>& members) const {
    std::string lines;
    for (Member member : members) {
      std::vector<std::string> items;
      list_keys(member, [&](const char* key, const auto& field) {
        items.push_back(fmt::format("{} = {}", key, (*this)(field)));
      });
      lines += "  {" + join(items, ", ") + "},\n";
    }
    return members.empty() ? "" : "[\n" + lines + "]";
  }

  template <class Enum>
  requires std::is_enum_v<Enum> std::string operator()(Enum value) const { return (*this)(name_of(value)); }

  template <class Value>
  std::string operator()(const std::optional<Value>& value) const {
    return value ? (*this)(*value) : "";
  }

  template <class Item>
  std::string operator()(const std::vector<Item>& items) const {
    std::vector<std::string> texts;
    for (const Item& item : items) {
      const std::string text = (*this)(item);
      texts.push_back(text.empty() ? R"("")" : text);
    }
    return items.empty() ? "" : fmt::format("[{}]", join(texts, ", "));
  }

  template <class Item>
  std::string operator()(const OneOrMore<Item>& items) const {
    return items.size() == 1 ? (*this)(items.front()) : (*this)(static_cast<const std::vector<Item>&>(items));
  }

  template <class... Alternatives>
  std::string operator()(const std::variant<Alternatives...>& value) const {
    return std::visit(*this, value);
  }
};

constexpr Spelling spell;

std::string toml_key(const std::string& key) {
  return host::is_plugin_name(key) ? key : pipeline::quoted(key);
}

std::string assignment(const std::string& key, const std::string& value) {
  return fmt::format("{} = {}\n", toml_key(key), value);
}

std::string section(const std::string& name, const std::string& lines) {
  return lines.empty() ? "" : fmt::format("\n[{}]\n{}", name, lines);
}

/// A visitor for `list_keys` that adds a line for each key that is set.
auto assigning_to(std::vector<std::string>& lines) {
  return [&lines](const char* key, const auto& field) {
    if (const std::string text = spell(field); !text.empty()) lines.push_back(assignment(key, text));
  };
}

/// The lines of each table with fixed keys, by its name.
std::vector<std::pair<std::string, std::vector<std::string>>> assignments(Pipeline& pipeline, bool absent_too) {
  std::vector<std::pair<std::string, std::vector<std::string>>> tables;
  list_tables(pipeline, [&](const std::string& name, bool is_present, const auto& list) {
    std::vector<std::string>& lines = tables.emplace_back(name, std::vector<std::string>()).second;
    if (is_present || absent_too) list(assigning_to(lines));
  });
  return tables;
}

std::string variable_section(Variable variable) {
  std::vector<std::string> lines;
  list_keys(variable, assigning_to(lines));
  return section("variables." + toml_key(variable.name), join(lines, ""));
}

std::string plugin_section(const host::Configured& configured, const std::vector<Sweep>& sweeps) {
  std::string lines;
  if (configured.label != configured.plugin->name) lines = assignment("plugin", spell(configured.plugin->name));
  for (const host::Option& option : configured.plugin->options) {
    const OptionValue& value = configured.options.at(option.name);
    const auto sweep = std::ranges::find_if(sweeps, [&](const Sweep& one) {
      return one.kind == configured.plugin->kind && one.label == configured.label && one.option == option.name;
    });
    const std::string text = sweep != sweeps.end() ? spell(sweep->values) : spell(value);
    lines += assignment(option.name, !text.empty()                                ? text
                                     : std::holds_alternative<std::string>(value) ? R"("")"
                                                                                  : "[]");
  }
  return section(fmt::format("{}.{}", name_of(configured.plugin->kind), toml_key(configured.label)), lines);
}

}  // namespace

std::string to_toml(Pipeline pipeline, const host::Catalog& catalog) {
  std::string text = assignment("seed", spell(pipeline.seed));
  Pipeline unset;
  const auto defaults = assignments(unset, true);
  auto tables = assignments(pipeline, false);
  for (std::size_t k = 0; k < tables.size(); ++k) {
    auto& [name, lines] = tables[k];
    if (pipeline.problem && (name == "data" || name == "validation" || name == "model")) continue;
    // A default of zero means "not set", and the reader would refuse it as out of range.
    for (const std::string& line : defaults[k].second) {
      if (line.ends_with(" = 0\n") || line.ends_with(" = 0.0\n")) std::erase(lines, line);
    }
    text += section(name, join(lines, ""));
  }
  if (pipeline.problem) {
    for (const Variable& variable : pipeline.problem->variables) text += variable_section(variable);
  }
  std::string ranges;
  for (const auto& [name, range] : pipeline.parameters) ranges += assignment(name, spell(range));
  text += section("parameters", ranges);
  for (const Label& label : pipeline.labels)
    text += plugin_section({label.name, catalog.load(label.plugin), label.options}, pipeline.sweeps);
  return text;
}

}  // namespace flockfit::pipeline
