#include "cli/study/results_folder.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cctype>
#include <iterator>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/study/journal.hpp"
#include "report/targets_report.hpp"

namespace flockfit::cli {
namespace {

namespace fs = std::filesystem;

/// These files mark a folder's results as complete, so they are removed first and written last.
bool marks_complete_results(const fs::path& name) {
  return name == "result.json" || name == "comparison.json";
}

bool is_journal(const fs::path& name) {
  return Journal::is_file_name(name.native());
}

FileNames files_under(const fs::path& folder) {
  FileNames names;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) names.insert(entry.path().lexically_relative(folder));
  }
  return names;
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

ResultsFolder::ResultsFolder(const Destination& destination, const Needs& needs) : path_(destination.folder) {
  create_and_lock(destination);
  owned_ = read_owned_files(path_);
  for (const fs::path& input : needs.inputs) require_not_replaced(input);
  FileNames journals;
  for (std::size_t rank = 0; rank < needs.journals; ++rank) journals.insert(Journal::file_name(rank));
  for (const FileNames& names : {needs.outputs, journals})
    require_free(names, "Move it, or choose another folder with --out.");
  require_replaceable(destination);
  own(journals);
  if (destination.resume) return;
  // The scores of the run that is being replaced must never be taken for this one's.
  for (const fs::path& name : journals) fs::remove(path_ / name);
  FileNames of_other_ranks = owned_;
  std::erase_if(of_other_ranks, [&](const fs::path& name) { return !is_journal(name) || journals.contains(name); });
  remove_owned(of_other_ranks);
}

ResultsFolder::~ResultsFolder() {
  std::error_code ignored;
  try {
    if (std::ranges::none_of(owned_, [&](const fs::path& name) { return fs::exists(path_ / name); })) {
      record_owned_files(path_, {});
    }
  } catch (const std::runtime_error&) {
    return;  // A record of absent files does no harm.
  }
  const fs::directory_iterator entries(path_, ignored);
  if (created_ && std::distance(entries, {}) == 1 && fs::remove(path_ / ".lock", ignored)) fs::remove(path_, ignored);
}

void ResultsFolder::publish(const std::function<void(const fs::path&)>& write) {
  const fs::path staging = path_ / ".flockfit-partial";
  fs::remove_all(staging);
  fs::create_directory(staging);
  // A file that will replace a private one must not be readable meanwhile. Some file systems have no modes.
  std::error_code no_modes;
  fs::permissions(staging, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove, no_modes);
  try {
    write(staging);
    const FileNames names = files_under(staging);
    require_free(names, "Move it, and add --resume to the same command: the scores are kept.");
    move_into_place(staging, names);
  } catch (...) {
    fs::remove_all(staging);
    throw;
  }
  fs::remove_all(staging);
}

std::string ResultsFolder::subfolder_for(const std::string& target, std::set<std::string>& taken) {
  constexpr std::size_t longest = 200;
  std::string name = target.size() <= longest ? target : "target";
  // Dots are replaced too, so the name can clash with no file of ours but a journal.
  const auto unsafe = [](unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0 && letter != '-'; };
  std::ranges::replace_if(name, unsafe, '_');
  while (is_journal(name) || !taken.insert(lowercase(name)).second) name.insert(name.begin(), '_');
  return name;
}

void ResultsFolder::create_and_lock(const Destination& destination) {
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
}

void ResultsFolder::require_not_replaced(const fs::path& input) const {
  if (std::ranges::none_of(owned_, [&](const fs::path& name) { return is_same_file(input, path_ / name); })) return;
  throw InputError("results in {} would replace {}, which this run reads. Choose another folder with --out.",
                   path_.string(), input.string());
}

void ResultsFolder::require_replaceable(const Destination& destination) const {
  // The journals of several targets are in their subfolders.
  const bool can_resume = std::ranges::any_of(owned_, is_journal) || owned_.contains(report::targets_document);
  if (owned_.empty() || destination.force || (destination.resume && can_resume)) return;
  if (std::ranges::all_of(owned_, is_journal)) {
    throw InputError("{} holds an unfinished run. Carry on with --resume, or start again with --force.",
                     path_.string());
  }
  throw InputError("{} already holds results. Choose another folder with --out, or replace them with --force.",
                   path_.string());
}

void ResultsFolder::require_free(const FileNames& names, std::string_view advice) const {
  for (const fs::path& name : names) {
    fs::path place;
    for (const fs::path& step : name) {
      place /= step;
      const fs::file_status status = fs::symlink_status(path_ / place);
      if (!fs::exists(status) || (place == name ? owned_.contains(name) : fs::is_directory(status))) continue;
      throw InputError("the results would replace {}, which no run recorded as its own. {}", (path_ / place).string(),
                       advice);
    }
  }
}

// Names are recorded before their files are made, so that a kill leaves no file of ours that looks like the user's.
void ResultsFolder::own(const FileNames& names) {
  if (std::ranges::includes(owned_, names)) return;
  owned_.insert(names.begin(), names.end());
  record_owned_files(path_, owned_);
}

void ResultsFolder::remove_owned(const FileNames& names) {
  for (const fs::path& name : names) {
    fs::remove(path_ / name);
    owned_.erase(name);
    std::error_code not_empty;
    for (fs::path parent = name.parent_path(); !parent.empty(); parent = parent.parent_path()) {
      fs::remove(path_ / parent, not_empty);
    }
  }
  if (!names.empty()) record_owned_files(path_, owned_);
}

void ResultsFolder::move_into_place(const fs::path& staging, const FileNames& names) {
  FileNames outdated = owned_;
  std::erase_if(outdated, [&](const fs::path& name) { return is_journal(name) || names.contains(name); });
  own(names);
  for (const fs::path& name : names) copy_access(path_ / name, staging / name);
  for (const fs::path& name : owned_) {
    if (!marks_complete_results(name) || !fs::is_regular_file(path_ / name)) continue;
    fs::remove(names.contains(name) ? follow_links(path_ / name) : path_ / name);
  }
  remove_owned(outdated);

  std::vector<fs::path> in_order(names.begin(), names.end());
  std::ranges::stable_sort(in_order, {}, marks_complete_results);
  for (const fs::path& name : in_order) {
    fs::create_directories((path_ / name).parent_path());
    move_file(staging / name, follow_links(path_ / name));
  }
}

}  // namespace flockfit::cli
