#include "study/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/interrupt.hpp"
#include "base/parallel.hpp"
#include "pipeline/writer.hpp"
#include "search/cluster.hpp"
#include "study/defaults.hpp"
#include "study/fingerprint.hpp"

namespace flockfit::study {
namespace {

std::size_t rank_in(const search::Cluster* cluster) {
  return cluster == nullptr ? 0 : cluster->rank();
}

void require_inputs_spared(const Job& job) {
  const Destination& destination = job.destination;
  require_spared(job.pipeline.data.path, destination.folder);
  require_spared(job.pipeline.data.test_path, destination.folder);
  // A pipeline that an earlier run saved there can be run in place, and is then saved again.
  if (!std::filesystem::exists(destination.folder / "report.html"))
    require_spared(destination.source, destination.folder);
}

Outcome in_session(const Job& job, std::string_view command, const data::Tables* tables, Stopwatch watch,
                   const std::function<Outcome(Session&)>& study) {
  require_inputs_spared(job);
  Session session(job, command, tables, watch);
  defer_interrupts();
  Outcome outcome = study(session);
  const std::filesystem::path page = session.folder() / "report.html";
  outcome.text += "\nResults: " + session.folder().string() + "\n";
  if (std::filesystem::exists(page)) outcome.text += "Report:  " + page.string() + "\n";
  if (interrupted()) outcome.warnings.emplace_back("Interrupted. The same command with --resume carries on from here.");
  return outcome;
}

/// A name that is safe as a folder, and that no earlier target has.
std::string subfolder_for(const std::string& target, std::set<std::string>& taken) {
  constexpr std::size_t longest = 200;
  std::string name = target.size() <= longest ? target : "target";
  const auto unsafe = [](unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0 && letter != '-'; };
  std::ranges::replace_if(name, unsafe, '_');
  while (name == "journal" || name.starts_with("journal-") || name == "front" ||
         !taken.insert(lowercase(name)).second) {
    name.insert(0, "_");
  }
  return name;
}

void add_outcome(Outcome& all, const Outcome& one, const std::string& target) {
  all.text += (all.text.empty() ? "" : "\n") + one.text;
  for (const std::string& note : one.notes) all.notes.push_back(fmt::format("{}: {}", target, note));
  for (const std::string& warning : one.warnings) all.warnings.push_back(fmt::format("{}: {}", target, warning));
}

}  // namespace

Session::Place::Place(const Destination& destination, search::Cluster* cluster) {
  if (rank_in(cluster) == 0) path = owned.emplace(destination).path();
  if (cluster == nullptr) return;
  const auto letters = cluster->share(std::vector<double>(path.native().begin(), path.native().end())).front();
  path = std::string(letters.begin(), letters.end());
  std::filesystem::create_directories(path);
}

Session::Session(const Job& job, std::string_view command, const data::Tables* tables, Stopwatch watch)
    : watch_(watch),
      pipeline_text_(pipeline::to_toml(job.pipeline, job.catalog)),
      place_(job.destination, job.services.cluster),
      journal_(place_.path, rank_in(job.services.cluster), fingerprint_of(command, job.pipeline, job.catalog, tables)),
      context_{
          job.pipeline, job.catalog, {&journal_, job.services.cluster, job.services.watcher}, "", job.pipeline.seed} {
  if (job.destination.resume) journal_.resume();
}

void Session::publish(const std::function<void(const std::filesystem::path&)>& write) {
  journal_.flush();
  if (!place_.owned) return;
  context_.announce("Writing the results");
  place_.owned->publish([&](const std::filesystem::path& folder) {
    write_file(folder / "pipeline.toml", pipeline_text_);
    write(folder);
  });
}

std::vector<std::vector<double>> Session::spread(
    std::size_t count, const std::function<std::vector<double>(std::size_t, const Context&)>& work) const {
  search::Cluster* const cluster = context_.services.cluster;
  const std::size_t rank = rank_in(cluster);
  const std::size_t ranks = cluster == nullptr ? 1 : cluster->size();
  Context alone = context_;
  alone.services.cluster = nullptr;

  std::vector<std::vector<double>> results(count);
  parallel_for((count + ranks - 1 - rank) / ranks,
               [&](std::size_t turn) { results[turn * ranks + rank] = work(turn * ranks + rank, alone); });
  for (std::size_t first = 0; cluster != nullptr && first < count; first += ranks) {
    auto shares = cluster->share(first + rank < count ? results[first + rank] : std::vector<double>());
    std::move(shares.begin(), shares.begin() + std::min(ranks, count - first), results.begin() + first);
  }
  return results;
}

Outcome study_targets(const Job& job, std::string_view command, const TableStudy& study) {
  const Stopwatch watch;
  const data::Tables tables = data::read_tables(job.pipeline.data);
  const std::vector<std::string> targets = data::target_names(tables, recipe_of(job.pipeline));
  const auto study_target = [&](Job single, const std::string& target, Stopwatch since) {
    const std::vector<data::Dataset> forms = settle_target(single, tables, target);
    return in_session(single, command, &tables, since, [&](Session& session) { return study(session, forms); });
  };
  if (targets.size() == 1) return study_target(job, targets.front(), watch);

  require_inputs_spared(job);
  require_spared(job.destination.source, job.destination.folder);
  const Session::Place parent(job.destination, job.services.cluster);
  Outcome all;
  std::set<std::string> subfolders;
  for (const std::string& target : targets) {
    if (interrupted() && job.services.cluster == nullptr) break;
    Job single = job;
    single.destination.folder = parent.path / subfolder_for(target, subfolders);
    add_outcome(all, study_target(single, target, {}), target);
  }
  // An earlier run's model, left beside the subfolders, would pass for one of this run's.
  if (parent.owned && job.destination.force && !interrupted()) parent.owned->publish([](const auto&) {});
  return all;
}

Outcome study_problem(Job job, std::string_view command, const ProblemStudy& study) {
  const Stopwatch watch;
  const auto problem = settle_problem(job);
  return in_session(job, command, nullptr, watch, [&](Session& session) { return study(session, *problem); });
}

}  // namespace flockfit::study
