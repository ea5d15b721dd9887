#include "study/results_folder.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "search/journal.hpp"

namespace flockfit::study {
namespace {

namespace fs = std::filesystem;

/// The first two say that a folder is whole, so they go first and arrive last.
constexpr std::array<std::string_view, 13> result_names{
    "result.json",     "comparison.json", "pipeline.toml", "model.json", "evaluations.csv",
    "predictions.csv", "report.html",     "front.csv",     "front",      "stability.csv",
    "runs.csv",        "comparison.md",   "comparison.tex"};

bool marks_whole_results(const fs::path& file) {
  return file.filename() == result_names[0] || file.filename() == result_names[1];
}

fs::path numbered_folder(const fs::path& source, std::size_t number) {
  return fs::path("flockfit-runs") / fmt::format("{}-{}", source == "-" ? "input" : source.stem().string(), number);
}

/// 0 if this source has had no run.
std::size_t last_run_number(const fs::path& source) {
  const fs::path pattern = numbered_folder(source, 0);
  const std::string prefix = pattern.filename().string().substr(0, pattern.filename().string().size() - 1);
  std::size_t last = 0;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(pattern.parent_path(), absent)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(prefix)) continue;
    const std::size_t number = std::strtoull(name.c_str() + prefix.size(), nullptr, 10);
    if (entry.path() == numbered_folder(source, number)) last = std::max(last, number);
  }
  return last;
}

}  // namespace

void require_spared(const fs::path& file, const fs::path& folder) {
  std::error_code absent;
  const fs::path place = fs::canonical(file, absent).lexically_relative(fs::canonical(folder, absent));
  if (place.empty() || std::ranges::count(result_names, place.begin()->native()) == 0) return;
  throw InputError("results in {} would replace {}, which this run reads. Choose another folder with --out.",
                   folder.string(), file.string());
}

ResultsFolder::ResultsFolder(const Destination& destination) : path_(destination.folder) {
  try {
    if (path_.empty()) {
      std::size_t number = last_run_number(destination.source) + (destination.resume ? 0 : 1);
      path_ = numbered_folder(destination.source, std::max<std::size_t>(number, 1));
      // Another run may take the same number at the same moment.
      while (!(created_ = fs::create_directories(path_)) && !destination.resume) {
        path_ = numbered_folder(destination.source, ++number);
      }
    } else {
      created_ = fs::create_directories(path_);
    }
    lock_.emplace(path_ / ".lock", O_WRONLY | O_CREAT);
  } catch (const std::runtime_error& problem) {
    throw InputError("cannot use {} for results ({}). Choose another folder with --out.", path_.string(),
                     problem.what());
  }
  if (!lock_->try_lock()) {
    throw InputError("another run is writing to {}. Wait for it, or choose another folder with --out.", path_.string());
  }
  require_replaceable(destination);
  if (destination.resume) return;
  // The scores of the run that is being replaced must never be taken for this one's.
  for (const fs::path& journal : search::Journal::files_in(path_)) fs::remove(journal);
}

ResultsFolder::~ResultsFolder() {
  std::error_code ignored;
  const fs::directory_iterator entries(path_, ignored);
  if (created_ && std::distance(entries, {}) == 1 && fs::remove(path_ / ".lock", ignored)) fs::remove(path_, ignored);
}

void ResultsFolder::require_replaceable(const Destination& destination) const {
  const bool has_journal = !search::Journal::files_in(path_).empty();
  if (destination.force || (destination.resume && has_journal)) return;
  const auto held = std::ranges::find_if(result_names, [&](std::string_view name) { return fs::exists(path_ / name); });
  if (held != result_names.end()) {
    throw InputError("{} already holds {}. Choose another folder with --out, or replace its results with --force.",
                     path_.string(), *held);
  }
  if (has_journal) {
    throw InputError("{} holds an unfinished run. Carry on with --resume, or start again with --force.",
                     path_.string());
  }
}

void ResultsFolder::publish(const std::function<void(const fs::path&)>& write) const {
  const fs::path staging = path_ / ".partial";
  fs::remove_all(staging);
  fs::create_directory(staging);
  try {
    write(staging);
  } catch (...) {
    fs::remove_all(staging);
    throw;
  }
  std::vector<fs::path> files(fs::directory_iterator(staging), {});
  std::ranges::sort(files, {}, marks_whole_results);
  for (const std::string_view name : result_names) fs::remove_all(path_ / name);
  for (const fs::path& file : files) fs::rename(file, path_ / file.filename());
  fs::remove(staging);
}

}  // namespace flockfit::study
