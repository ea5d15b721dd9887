#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/stopwatch.hpp"
#include "cli/study/journal_format.hpp"
#include "io/files.hpp"
#include "search/score_store.hpp"

namespace flockfit::cli {

/// The scores that a study has paid for, on disk. A search depends on its seed and its scores alone, so a resumed
/// study simply starts again and finds them here. Safe on many threads.
class Journal final : public search::ScoreStore {
 public:
  /// Each rank has a file of its own in the folder. Nothing is written until there is something to keep.
  Journal(const std::filesystem::path& folder, std::size_t rank, Fingerprint fingerprint);

  [[nodiscard]] static std::string file_name(std::size_t rank);
  [[nodiscard]] static bool is_file_name(std::string_view name);

  /// The journals of all ranks. A file that only has such a name is none.
  [[nodiscard]] static std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

  /// Takes in what every rank has recorded. Throws InputError, naming what changed, if a fingerprint differs. Another
  /// release resolves pipelines in its own way, so of its fingerprint only the command and the data count.
  void resume();

  [[nodiscard]] bool empty() const override { return entries_.empty(); }
  [[nodiscard]] Entry find(std::uint64_t key) const override;

  /// Reaches the disk with the first record that follows a tenth of a second after the last write, or with `flush`.
  void record(std::uint64_t key, std::span<const double> numbers) override;
  void flush();

 private:
  void write_pending();

  std::filesystem::path path_;
  Fingerprint fingerprint_;
  JournalEntries entries_;
  /// Not 0 if another release began the journal. New keys are then mixed with it, which tells them from that release's.
  std::uint64_t salt_ = 0;

  std::mutex mutex_;
  std::size_t whole_bytes_ = 0;
  std::optional<File> file_;
  std::string pending_;
  Stopwatch since_write_;
};

}  // namespace flockfit::cli
