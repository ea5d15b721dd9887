#include "search/journal.hpp"

#include <fcntl.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "base/error.hpp"

namespace flockfit::search {
namespace {

constexpr double seconds_between_writes = 0.1;

bool begins_as_journal(const std::filesystem::path& path) {
  std::string start(journal_title.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == journal_title;
}

JournalContent read_journal(const std::filesystem::path& path, const Fingerprint& expected) try {
  JournalContent content = parse_journal(read_file(path));
  if (const std::string part = first_difference(content.fingerprint, expected); !part.empty()) {
    throw InputError("the {} changed since it was written", part);
  }
  return content;
} catch (const InputError& problem) {
  throw InputError("cannot resume from {}: {}. Start again with --force in place of --resume, or in another folder.",
                   path.string(), problem.what());
}

}  // namespace

Journal::Journal(const std::filesystem::path& folder, std::size_t rank, Fingerprint fingerprint)
    : path_(folder / file_name(rank)), fingerprint_(std::move(fingerprint)) {}

std::string Journal::file_name(std::size_t rank) {
  return rank == 0 ? "journal" : fmt::format("journal-{}", rank);
}

bool Journal::is_file_name(std::string_view name) {
  constexpr std::string_view of_rank = "journal-";
  return name == "journal" ||
         (name.starts_with(of_rank) && name.find_first_not_of("0123456789", of_rank.size()) == std::string_view::npos);
}

std::vector<std::filesystem::path> Journal::files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    if (is_file_name(entry.path().filename().string()) && entry.is_regular_file() && begins_as_journal(entry))
      files.push_back(entry.path());
  }
  return files;
}

void Journal::resume() {
  std::vector<std::filesystem::path> files = files_in(path_.parent_path());
  // This rank's file is about to be written, so anything else under its name has to be refused.
  if (std::filesystem::exists(path_) && std::ranges::count(files, path_) == 0) files.push_back(path_);
  for (const auto& file : files) {
    JournalContent content = read_journal(file, fingerprint_);
    entries_.merge(content.entries);
    if (file == path_) whole_bytes_ = content.whole_bytes;
  }
}

const std::vector<double>* Journal::find(std::uint64_t key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : &found->second;
}

void Journal::record(std::uint64_t key, std::span<const double> numbers) {
  const std::scoped_lock lock(mutex_);
  append_journal_entry(pending_, key, numbers);
  if (since_write_.seconds() >= seconds_between_writes) write_pending();
}

void Journal::flush() {
  const std::scoped_lock lock(mutex_);
  write_pending();
}

// No fsync: what the kernel has survives a kill, and after a power cut the checksums show where to carry on.
void Journal::write_pending() {
  if (!file_) {
    file_.emplace(path_, O_WRONLY | O_CREAT | O_APPEND);
    std::filesystem::resize_file(path_, whole_bytes_);
    if (whole_bytes_ == 0) file_->write(journal_head(fingerprint_));
  }
  if (!pending_.empty()) file_->write(journal_record(std::exchange(pending_, {})));
  since_write_ = {};
}

}  // namespace flockfit::search
