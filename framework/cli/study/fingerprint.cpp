#include <fstream>
#include <set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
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
    if (plugin.path.empty()) continue;
    if (!plugin.path.string().starts_with((library_folder() / "").string())) hash.add(read_file(plugin.path));
  }
  return hash.value();
}

/// The option that names a problem's data, or null if it reads none.
std::string* data_option(Label& label, const host::Catalog& catalog) {
  const auto option = label.options.find("data");
  if (option == label.options.end() || catalog.load(label.plugin)->extension(FLOCKFIT_PROBLEM_READS_DATA) == nullptr)
    return nullptr;
  return std::get_if<std::string>(&option->second);
}

/// In pieces, since the file may be large.
void hash_file(const std::filesystem::path& path, Hash& hash) {
  std::ifstream file(path, std::ios::binary);
  std::string piece(1 << 16, '\0');
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
    hash.add(std::string_view(piece).substr(0, static_cast<std::size_t>(file.gcount())));
  }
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

void hash_tables(const data::Tables& tables, Hash& hash) {
  hash_table(tables.main, hash);
  if (tables.test) hash_table(*tables.test, hash);
}

Hash hash_problem_data(const Job& job) {
  namespace fs = std::filesystem;
  Hash hash;
  for (Label label : job.pipeline.labels) {
    const std::string* path = data_option(label, job.catalog);
    if (path == nullptr || path->empty()) continue;
    if (fs::is_regular_file(*path)) hash_file(*path, hash);
    // Subfolders are left out, since the results may be in one.
    std::error_code no_folder;
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(*path, no_folder), {})) {
      if (fs::is_regular_file(file)) hash_file(file, hash.add(file.filename().native()));
    }
  }
  return hash;
}

Fingerprint checked_fingerprint(const Job& job, std::string_view command, Hash data) {
  pipeline::Pipeline pipeline = job.pipeline;
  // The files may have moved; their content counts.
  pipeline.data.path.clear();
  pipeline.data.test_path.clear();
  if (pipeline.compare) pipeline.compare->tables.clear();
  for (Label& label : pipeline.labels) {
    if (std::string* path = data_option(label, job.catalog)) path->clear();
  }
  // No score depends on the timeout, and a run that timed out must be able to resume with a longer one.
  if (pipeline.problem) pipeline.problem->timeout = 0;
  Fingerprint fingerprint{{"command", Hash().add(command).value()},
                          {"data", data.value()},
                          {"instruction-set", Hash().add(numerics::instruction_level()).value()},
                          {"pipeline", Hash().add(pipeline::to_toml(pipeline, job.catalog)).value()},
                          {"plugins", hash_plugins(pipeline.labels, job.catalog)},
                          {"release", Hash().add(version()).value()}};
  // Only the command's words count, so that a program which failed can be mended.
  if (!job.program.empty()) fingerprint["program's-command"] = Hash().add(join(job.program, "\n")).value();
  if (job.services.cluster != nullptr) require_same_on_all_ranks(fingerprint, *job.services.cluster);
  return fingerprint;
}

}  // namespace flockfit::cli
