#include "report/run_files.hpp"

#include <functional>
#include <string>
#include <vector>

#include "base/parallel.hpp"
#include "io/files.hpp"
#include "model/file/model_file.hpp"
#include "report/page.hpp"
#include "report/result_csv.hpp"
#include "report/result_json.hpp"

namespace flockfit::report {
namespace {

struct PlannedFile {
  std::string name;
  std::function<std::string()> content;
};

/// Side by side, so that one file is composed while another waits for the disk.
void write_together(const std::filesystem::path& folder, const std::vector<PlannedFile>& files,
                    const Evaluations& evaluations) {
  parallel_for(files.size() + 1, [&](std::size_t index) {
    if (index == files.size()) return write_evaluations_csv(folder, evaluations);
    const std::filesystem::path path = folder / files[index].name;
    std::filesystem::create_directories(path.parent_path());
    write_file(path, files[index].content());
  });
}

}  // namespace

void write_files(const std::filesystem::path& folder, const FitResult& result) {
  std::vector<PlannedFile> files{{"report.html", [&] { return page(result); }},
                                 {"model.json", [&] { return model::to_text(result.model); }},
                                 {"predictions.csv", [&] { return predictions_csv(result); }}};
  if (!result.stability.empty()) files.push_back({"stability.csv", [&] { return stability_csv(result.stability); }});
  if (!result.front.empty()) files.push_back({"front.csv", [&] { return front_csv(result.front); }});
  for (const FrontPoint& point : result.front) {
    files.push_back({front_model_file(point), [&point] { return model::to_text(point.model); }});
  }
  write_together(folder, files, result.search.evaluations);
  write_file(folder / "result.json", result_json(result));
}

void write_files(const std::filesystem::path& folder, const ProblemResult& result) {
  std::vector<PlannedFile> files{{"report.html", [&] { return page(result); }}};
  if (!result.front.items().empty()) files.push_back({"front.csv", [&] { return front_csv(result); }});
  write_together(folder, files, result.search.evaluations);
  write_file(folder / "result.json", result_json(result));
}

}  // namespace flockfit::report
