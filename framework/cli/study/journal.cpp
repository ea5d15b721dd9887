#include "cli/study/journal.hpp"

#include <fcntl.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace flockfit::cli {
namespace {

constexpr double seconds_between_writes = 0.1;

bool begins_as_journal(const std::filesystem::path& path) {
  std::string start(journal_title.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == journal_title;
}

bool is_of_another_release(const Fingerprint& stored, const Fingerprint& now) {
  const auto release = [](const Fingerprint& of) { return of.contains("release") ? of.at("release") : 0; };
  return !stored.empty() && release(stored) != release(now);
}

JournalContent read_journal(const std::filesystem::path& path, const Fingerprint& expected) try {
  JournalContent content = parse_journal(read_file(path));
  Fingerprint binding = content.fingerprint;
  if (is_of_another_release(binding, expected)) {
    std::erase_if(binding, [](const auto& part) { return part.first != "command" && part.first != "data"; });
  }
  if (const std::string part = first_difference(binding, expected); !part.empty()) {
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
    if (is_of_another_release(content.fingerprint, fingerprint_))
      salt_ = Hash().add(journal_head(fingerprint_)).value();
    if (file == path_) whole_bytes_ = content.whole_bytes;
  }
}

Journal::Entry Journal::find(std::uint64_t key) const {
  if (const auto own = entries_.find(key ^ salt_); own != entries_.end()) return {own->second};
  const auto older = entries_.find(key);
  return older == entries_.end() || older->second.empty() ? Entry{} : Entry{older->second, true};
}

void Journal::record(std::uint64_t key, std::span<const double> numbers) {
  const std::scoped_lock lock(mutex_);
  append_journal_entry(pending_, key ^ salt_, numbers);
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

}  // namespace flockfit::cli
