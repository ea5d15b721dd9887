#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/installation.hpp"
#include "cli/study/job.hpp"
#include "io/files.hpp"
#include "io/pipeline/pipeline.hpp"
#include "numerics/instruction_level.hpp"
#include "search/cluster.hpp"

namespace flockfit::cli {
namespace {

void hash_table(const data::Table& table, Hash& hash) {
  for (const data::Column& column : table.columns) {
    hash.add(column.name).add(column.values);
    for (const std::string& level : column.levels) hash.add(level);
  }
}

/// A user's plugin is hashed by its bytes, since authors rebuild one without changing its version.
std::uint64_t hash_plugins(const std::vector<Label>& labels, const host::Catalog& catalog) {
  Hash hash;
  for (const Label& label : labels) {
    const host::Plugin& plugin = *catalog.load(label.plugin);
    hash.add(plugin.name).add(plugin.version);
    if (!plugin.path.string().starts_with((library_folder() / "").string())) hash.add(read_file(plugin.path));
  }
  return hash.value();
}

void require_same_on_all_ranks(const Fingerprint& fingerprint, search::Cluster& cluster) {
  const std::vector<std::string> heads = cluster.all_gather(journal_head(fingerprint));
  const Fingerprint first = parse_journal(heads.front()).fingerprint;
  for (std::size_t rank = 1; rank < heads.size(); ++rank) {
    const std::string part = first_difference(first, parse_journal(heads[rank]).fingerprint);
    if (part.empty()) continue;
    throw InputError("ranks 0 and {} differ in their {}, so their scores cannot be mixed. Give every rank the same.",
                     rank, part);
  }
}

}  // namespace

Fingerprint checked_fingerprint(const Job& job, std::string_view command, const data::Tables* tables) {
  Hash data;
  if (tables != nullptr) hash_table(tables->main, data);
  if (tables != nullptr && tables->test) hash_table(*tables->test, data);
  pipeline::Pipeline pipeline = job.pipeline;
  // The files may have moved; their content counts.
  pipeline.data.path.clear();
  pipeline.data.test_path.clear();
  Fingerprint fingerprint{{"command", Hash().add(command).value()},
                          {"data", data.value()},
                          {"instruction-set", Hash().add(numerics::instruction_level()).value()},
                          {"pipeline", Hash().add(pipeline::to_toml(pipeline, job.catalog)).value()},
                          {"plugins", hash_plugins(pipeline.labels, job.catalog)},
                          {"release", Hash().add(version()).value()}};
  if (job.services.cluster != nullptr) require_same_on_all_ranks(fingerprint, *job.services.cluster);
  return fingerprint;
}

}  // namespace flockfit::cli
