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
#include "search/context.hpp"

namespace flockfit::cli {

/// A study's scores, on disk. A search depends on its seed and its scores alone, so a resumed
/// study simply starts again and finds them here. Safe on many threads.
class Journal final : public search::ScoreStore {
 public:
  /// Each rank has a file of its own in the folder. Nothing is written until there is something to keep.
  Journal(const std::filesystem::path& folder, std::size_t rank, Fingerprint fingerprint);

  [[nodiscard]] static std::string file_name(std::size_t rank);
  [[nodiscard]] static bool is_file_name(std::string_view name);

  /// The journals of all ranks. A file with such a name but other content is left out.
  [[nodiscard]] static std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

  /// Loads what every rank has recorded. Throws InputError, naming what changed, if a fingerprint differs. Another
  /// release resolves pipelines in its own way, so of its fingerprint only the command and the data count.
  void resume();

  [[nodiscard]] bool empty() const override { return entries_.empty(); }
  [[nodiscard]] Entry find(std::uint64_t key) const override;

  /// Entries are buffered. A call writes them if the last write was at least a tenth of a second ago, as does `flush`.
  void record(std::uint64_t key, std::span<const double> numbers) override;
  void flush() override;

 private:
  void write_pending();

  std::filesystem::path path_;
  Fingerprint fingerprint_;
  JournalEntries entries_;
  /// Nonzero if another release began the journal. It is mixed into new keys, to distinguish them from that release's.
  std::uint64_t salt_ = 0;

  std::mutex mutex_;
  std::size_t whole_bytes_ = 0;
  std::optional<File> file_;
  std::string pending_;
  Stopwatch since_write_;
};

}  // namespace flockfit::cli
