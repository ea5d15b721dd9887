#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "base/files.hpp"
#include "study/job.hpp"

namespace flockfit::study {

/// Throws InputError if results in this folder would replace or remove the file.
void require_spared(const std::filesystem::path& file, const std::filesystem::path& folder);

/// A folder that this process alone writes results to. What it held stays as it was until new results are whole.
class ResultsFolder {
 public:
  /// Throws InputError if another run is writing there, or if it holds results that must not be replaced.
  explicit ResultsFolder(const Destination& destination);

  /// Leaves no trace of a run that wrote nothing.
  ~ResultsFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// `write` fills an empty folder, whose files then take the place of earlier results.
  void publish(const std::function<void(const std::filesystem::path&)>& write) const;

 private:
  void require_replaceable(const Destination& destination) const;

  std::filesystem::path path_;
  bool created_ = false;
  std::optional<File> lock_;
};

}  // namespace flockfit::study
