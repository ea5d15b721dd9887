#include "io/pipeline/reader.hpp"

#include <cmath>

#include "io/files.hpp"
#include "io/pipeline/consistency.hpp"
#include "io/pipeline/table_reader.hpp"

namespace flockfit::pipeline {
namespace {

Range read_range(const Document& document, const toml::node& value, const std::string& key) {
  const toml::array* ends = value.as_array();
  const bool is_pair = ends != nullptr && ends->size() == 2;
  const Range range{(is_pair ? ends->front() : value).value_or(std::nan("")),
                    (is_pair ? ends->back() : value).value_or(std::nan(""))};
  if (!std::isfinite(range.low) || !std::isfinite(range.high)) {
    document.refuse(value, key, "must be a number, or a range [low, high]");
  }
  if (range.low > range.high) document.refuse(value, key, "must have its lower end first");
  return range;
}

/// TOML takes rbf.sigma for a key inside a table. A key that is spelled whole, as --set spells it, wins.
void read_ranges(const Document& document, const toml::table& table, const std::string& prefix, Ranges& ranges) {
  for (const auto& [key, value] : table) {
    if (value.is_table()) read_ranges(document, *value.as_table(), prefix + std::string(key.str()) + ".", ranges);
  }
  for (const auto& [key, value] : table) {
    const std::string name = prefix + std::string(key.str());
    if (!value.is_table()) ranges[name] = read_range(document, value, "parameters." + name);
  }
}

OptionValue read_option(const Document& document, const toml::node& value, const std::string& key) {
  if (value.is_boolean()) return value.as_boolean()->get();
  if (value.is_integer()) return value.as_integer()->get();
  if (value.is_floating_point()) return value.as_floating_point()->get();
  if (!value.is_array()) return document.spelling(value, key);
  std::vector<std::string> items;
  for (const toml::node& item : *value.as_array()) items.push_back(document.spelling(item, key));
  return items;
}

void define_labels(const Document& document, const toml::table& labels, PluginKind kind, host::Catalog& catalog) {
  for (const auto& [label, table] : labels) {
    // [problem] has keys of its own beside its labels.
    if (kind == PluginKind::problem && !table.is_table()) continue;
    const std::string prefix = fmt::format("{}.{}", name_of(kind), label.str());
    if (!table.is_table()) {
      document.refuse(table, prefix,
                      fmt::format("must stand in a table named after its plugin, [{}.NAME]", name_of(kind)));
    }
    std::string plugin(label.str());
    OptionValues options;
    for (const auto& [name, value] : *table.as_table()) {
      const std::string key = fmt::format("{}.{}", prefix, name.str());
      if (name.str() == "plugin") {
        plugin = document.spelling(value, key);
      } else {
        options[std::string(name.str())] = read_option(document, value, key);
      }
    }
    try {
      catalog.define(kind, std::string(label.str()), plugin, options);
    } catch (const InputError& problem) {
      throw InputError("{}: {}", document.place_of(table), problem.what());
    }
  }
}

Pipeline read_document(const Document& document, host::Catalog& catalog) {
  Pipeline pipeline;
  TableReader top(document, document.root(), "");
  top("seed", pipeline.seed);
  list_tables(pipeline, [&](const std::string& name, bool /*is_present*/, const auto& list) {
    const toml::table* table = top.take_table(name);
    if (table == nullptr) return;
    TableReader keys(document, *table, name + ".");
    list(keys);
    for (const auto& [key, value] : *table) {
      if (name == "problem" && value.is_table()) keys.take(std::string(key.str()));
    }
    keys.refuse_unknown_keys();
  });
  if (const toml::table* ranges = top.take_table("parameters")) read_ranges(document, *ranges, "", pipeline.parameters);
  for (const PluginKind kind : {PluginKind::optimizer, PluginKind::kernel, PluginKind::encoding, PluginKind::problem}) {
    if (const toml::table* labels = top.take_table(name_of(kind))) define_labels(document, *labels, kind, catalog);
  }
  top.refuse_unknown_keys();
  pipeline.labels = catalog.labels();
  pipeline.automatic = !document.root().contains("search") && !pipeline.compare;
  return pipeline;
}

}  // namespace

Pipeline parse_pipeline(std::string_view text, const std::filesystem::path& file,
                        const std::vector<std::string>& settings, const host::Catalog& installed) {
  Document document(text, file);
  for (const std::string& setting : settings) document.set(setting);
  host::Catalog catalog = installed;
  Pipeline pipeline = read_document(document, catalog);
  require_consistent(pipeline, document, catalog);
  return pipeline;
}

Pipeline read_pipeline(const std::filesystem::path& file, const std::vector<std::string>& settings,
                       const host::Catalog& installed) {
  return parse_pipeline(read_file(file), file, settings, installed);
}

Pipeline pipeline_for_table(const std::filesystem::path& table, std::vector<std::string> settings,
                            const host::Catalog& installed) {
  settings.insert(settings.begin(), text_setting("data.path", table.string()));
  return parse_pipeline("", table, settings, installed);
}

data::ReadOptions with_settings(data::ReadOptions options, const std::vector<std::string>& settings) {
  if (settings.empty()) return options;
  Document document("", {});
  for (const std::string& setting : settings) document.set(setting);
  TableReader top(document, document.root(), "");
  const toml::table* table = top.take_table("data");
  top.refuse_unknown_keys();
  TableReader keys(document, *table, "data.");
  list_keys(options, keys);
  keys.refuse_unknown_keys();
  return options;
}

std::string text_setting(std::string_view key, std::string_view text) {
  return fmt::format("{}={}", key, pipeline::quoted(text));
}

std::string texts_setting(std::string_view key, std::vector<std::string> texts) {
  for (std::string& text : texts) text = pipeline::quoted(text);
  return fmt::format("{}=[{}]", key, join(texts, ", "));
}

}  // namespace flockfit::pipeline
