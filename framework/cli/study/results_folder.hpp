#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/study/job.hpp"
#include "io/files.hpp"

namespace flockfit::cli {

/// Relative to their folder.
using FileNames = std::set<std::filesystem::path>;

/// The files that runs recorded as their own, and that still exist.
/// Release 0.1.0 kept no record, so its files are inferred from its results.
[[nodiscard]] FileNames read_owned_files(const std::filesystem::path& folder);

/// With no names, removes the record.
void record_owned_files(const std::filesystem::path& folder, const FileNames& names);

/// A folder that this process alone writes results to. It replaces and removes only the files that a run recorded as
/// its own, and those stay as they were until the new results are whole.
class ResultsFolder {
 public:
  /// What a run is known to need before it starts.
  struct Needs {
    /// Files that it reads.
    std::vector<std::filesystem::path> inputs;
    /// One for each rank.
    std::size_t journals = 0;
    /// Some or all of the files that it will publish. A clash with one of these is refused before any work.
    FileNames outputs;
  };

  /// Throws InputError if another run is writing there, or if the run would replace a file that it must not.
  ResultsFolder(const Destination& destination, const Needs& needs);

  /// Leaves no trace of a run that wrote nothing.
  ~ResultsFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// `write` fills an empty folder, whose files then take the place of earlier results. Throws InputError, and
  /// changes nothing, if one of them would replace a file that no run wrote.
  void publish(const std::function<void(const std::filesystem::path&)>& write);

  /// A safe name for the subfolder of one of several targets. `taken` collects the names given so far.
  [[nodiscard]] static std::string subfolder_for(const std::string& target, std::set<std::string>& taken);

 private:
  void create_and_lock(const Destination& destination);
  void require_not_replaced(const std::filesystem::path& input) const;
  void require_replaceable(const Destination& destination) const;
  void require_free(const FileNames& names, std::string_view advice) const;
  void own(const FileNames& names);
  void remove_owned(const FileNames& names);
  void move_into_place(const std::filesystem::path& staging, const FileNames& names);

  std::filesystem::path path_;
  bool created_ = false;
  std::optional<File> lock_;
  FileNames owned_;
};

}  // namespace flockfit::cli
