#include "study/fingerprint.hpp"

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/installation.hpp"
#include "pipeline/writer.hpp"

namespace flockfit::study {
namespace {

void hash_table(const data::Table& table, Hash& hash) {
  for (const data::Column& column : table.columns) {
    hash.add(column.name).add(column.values);
    for (const std::string& level : column.levels) hash.add(level);
  }
}

/// Authors rebuild a plugin without touching its version. The installed ones are trusted to change theirs, so that a
/// journal outlasts an upgrade.
std::uint64_t hash_plugins(const host::Catalog& catalog) {
  Hash hash;
  for (const host::Configured& configured : catalog.in_use()) {
    const host::Plugin& plugin = *configured.plugin;
    hash.add(plugin.name).add(plugin.version);
    if (!plugin.path.string().starts_with((library_folder() / "").string())) hash.add(read_file(plugin.path));
  }
  return hash.value();
}

}  // namespace

search::Fingerprint fingerprint_of(std::string_view command, pipeline::Pipeline pipeline, const host::Catalog& catalog,
                                   const data::Tables* tables) {
  Hash data;
  if (tables != nullptr) hash_table(tables->main, data);
  if (tables != nullptr && tables->test) hash_table(*tables->test, data);
  // The files may have moved; their content counts.
  pipeline.data.path.clear();
  pipeline.data.test_path.clear();
  return {{"command", Hash().add(command).value()},
          {"data", data.value()},
          {"pipeline", Hash().add(pipeline::to_toml(std::move(pipeline), catalog)).value()},
          {"plugins", hash_plugins(catalog)}};
}

}  // namespace flockfit::study
