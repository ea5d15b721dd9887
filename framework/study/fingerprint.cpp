#include "study/fingerprint.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/installation.hpp"
#include "numerics/instruction_level.hpp"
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
          {"instruction-set", Hash().add(numerics::instruction_level()).value()},
          {"pipeline", Hash().add(pipeline::to_toml(std::move(pipeline), catalog)).value()},
          {"plugins", hash_plugins(catalog)}};
}

void require_same_on_all_ranks(search::Fingerprint fingerprint, search::Cluster& cluster) {
  fingerprint["release"] = Hash().add(version()).value();
  const std::vector<std::string> heads = cluster.share_bytes(search::journal_head(fingerprint));
  const search::Fingerprint first = search::parse_journal(heads.front()).fingerprint;
  for (std::size_t rank = 1; rank < heads.size(); ++rank) {
    const std::string part = search::first_difference(first, search::parse_journal(heads[rank]).fingerprint);
    if (part.empty()) continue;
    throw InputError("ranks 0 and {} differ in their {}, so their scores cannot be mixed. Give every rank the same.",
                     rank, part);
  }
}

}  // namespace flockfit::study
