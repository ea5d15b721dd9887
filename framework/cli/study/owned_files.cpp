// The record of which files in a folder were written by a run. Only these are ever replaced or removed.
#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>

#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/study/journal.hpp"
#include "cli/study/results_folder.hpp"
#include "io/files.hpp"

namespace flockfit::cli {
namespace {

namespace fs = std::filesystem;

/// A name on each line.
constexpr const char* record_name = ".flockfit-files";

/// Not an object if the file is absent or is not JSON.
Json json_in(const fs::path& file) {
  return fs::is_regular_file(file) ? Json::parse(std::ifstream(file), nullptr, false) : Json();
}

/// What release 0.1.0 wrote beside each kind of summary. New outputs do not belong here.
FileNames files_of_first_release(const fs::path& folder) {
  FileNames names;
  for (const fs::path& journal : Journal::files_in(folder)) names.insert(journal.filename());
  if (const Json comparison = json_in(folder / "comparison.json");
      comparison.contains("friedman_p") && comparison.contains("findings")) {
    names.insert({"comparison.json", "pipeline.toml", "report.html", "runs.csv", "comparison.md", "comparison.tex"});
  }
  const Json result = json_in(folder / "result.json");
  if (!result.contains("version") || !result.contains("stopped_by")) return names;
  names.insert({"result.json", "pipeline.toml", "report.html", "evaluations.csv"});
  if (!result.contains("problem")) names.insert({"model.json", "predictions.csv"});
  if (result.contains("stability")) names.insert("stability.csv");
  if (result.contains("front") || result.contains("front_size")) names.insert("front.csv");
  for (const Json& point : result.value("front", Json::array())) names.insert(point.value("model", ""));
  return names;
}

/// A folder may come from someone else, so its record must not reach outside it.
bool is_file_within(const fs::path& folder, const fs::path& name) {
  if (name.empty() || name.is_absolute() || std::ranges::count(name, "..") > 0) return false;
  for (fs::path parent = name.parent_path(); !parent.empty(); parent = parent.parent_path()) {
    if (fs::is_symlink(folder / parent)) return false;
  }
  return fs::exists(fs::symlink_status(folder / name)) && !fs::is_directory(folder / name);
}

}  // namespace

FileNames read_owned_files(const fs::path& folder) {
  FileNames names;
  if (fs::exists(folder / record_name)) {
    for (const std::string& line : split(read_file(folder / record_name), '\n')) names.insert(line);
  } else {
    names = files_of_first_release(folder);
  }
  std::erase_if(names, [&](const fs::path& name) { return !is_file_within(folder, name); });
  return names;
}

void record_owned_files(const fs::path& folder, const FileNames& names) {
  std::string lines;
  for (const fs::path& name : names) lines += name.string() + '\n';
  if (names.empty()) {
    fs::remove(folder / record_name);
  } else {
    write_file(folder / record_name, lines);
  }
}

}  // namespace flockfit::cli
