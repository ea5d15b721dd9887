// model.json. Every later release must read version 1: add keys that may be absent, and never change a meaning.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/installation.hpp"
#include "base/names.hpp"
#include "model/file/checksum.hpp"
#include "model/file/document.hpp"
#include "model/file/packed.hpp"
#include "model/file/regressor_json.hpp"
#include "model/model.hpp"

namespace flockfit::model {
namespace {

constexpr int format_version = 1;

Intervals read_intervals(const Json& saved) {
  constexpr std::size_t most_residuals = std::size_t{1} << 32;
  Intervals intervals{saved.at("count").get<std::size_t>(), unpack_list(saved, "sizes"), unpack_list(saved, "growth")};
  const auto rises = [](const std::vector<double>& list) { return list.front() >= 0 && std::ranges::is_sorted(list); };
  const bool counted = intervals.sizes.empty() ? intervals.count == 0
                                               : intervals.count >= intervals.sizes.size() &&
                                                     intervals.count < most_residuals && rises(intervals.sizes);
  if (!counted || intervals.growth.empty() || !rises(intervals.growth)) {
    throw InputError("'intervals' contradicts itself");
  }
  return intervals;
}

void require_matching_sizes(const Model& model) {
  const std::size_t columns = model.regressor.scaling.size();
  if (data::column_features(model.schema.features).size() != columns || model.extents.size() != columns) {
    throw InputError("its features, scaling and extents differ in number");
  }
  const Eigen::Index targets = model.targets.size();
  if ((targets != 0 && targets != model.regressor.centres.rows()) ||
      (!model.times.empty() && std::ssize(model.times) != targets)) {
    throw InputError("its centres, targets and times differ in number");
  }
}

Model read_model(const Json& saved, std::shared_ptr<const host::Kernel> kernel) {
  Model model{.schema = saved.at("schema").get<data::Schema>(),
              .regressor = read_regressor(saved.at("regressor"), std::move(kernel)),
              .intervals = read_intervals(saved.at("intervals")),
              .robust = value_named<Robust>(saved.at("robust").get<std::string>()),
              .targets = unpack_matrix(saved, "targets", 1),
              .times = unpack_list(saved, "times")};
  for (const Json& extent : saved.at("extents")) {
    model.extents.push_back({extent.at(0).get<double>(), extent.at(1).get<double>()});
  }
  require_matching_sizes(model);
  return model;
}

void require_known_version(const Json& saved, const std::string& name) {
  if (!saved.contains("format_version") || !saved["format_version"].is_number()) {
    throw InputError("{} is not a model: it has no format_version. Give the model.json that a run wrote.", name);
  }
  if (saved["format_version"] != format_version) {
    throw InputError("{} has format_version {}, and flockfit {} reads version {}. Use a later release.", name,
                     saved["format_version"].dump(), version(), format_version);
  }
}

/// A file without a checksum is taken as it stands, which is how one is edited on purpose.
void require_intact(Json& saved) {
  if (!saved.contains("checksum")) return;
  const Json claimed = std::exchange(saved["checksum"], nullptr);
  if (claimed != content_checksum(saved)) {
    throw InputError("its content does not match its checksum (remove that key if you edited the file on purpose)");
  }
}

/// Runs one step of loading, and tells a fault that it meets as `complaint` about the file.
template <class Step>
auto reading(const std::string& name, std::string_view complaint, const Step& step) {
  constexpr std::size_t longest_reason = 300;
  try {
    return step();
  } catch (const Json::exception& error) {
    // After nlohmann's "[json.exception.kind.number] ", and before it quotes what may be megabytes.
    std::string_view reason = error.what();
    reason = reason.substr(reason.find(' ') + 1, longest_reason);
    throw InputError("{} is damaged, or is not a model: {}. Restore it from a copy, or repeat the run.", name,
                     reason.substr(0, reason.find("; last read")));
  } catch (const InputError& error) {
    throw InputError("{} {}: {}", name, complaint, error.what());
  }
}

}  // namespace

std::string to_text(const Model& model) {
  Json saved{{"format_version", format_version}, {"written_by", fmt::format("flockfit {}", version())}};
  saved["checksum"] = nullptr;
  saved["schema"] = model.schema;
  saved["extents"] = Json::array();
  for (const Range& extent : model.extents) saved["extents"].push_back({extent.low, extent.high});
  saved["robust"] = name_of(model.robust);
  const Intervals& intervals = model.intervals;
  saved["intervals"] = {
      {"count", intervals.count}, {"sizes", pack(intervals.sizes)}, {"growth", pack(intervals.growth)}};
  saved["targets"] = pack(model.targets);
  saved["times"] = pack(model.times);
  // The largest member comes last, because an ordered object copies its members when it grows.
  saved["regressor"] = regressor_json(model.regressor);
  saved["checksum"] = content_checksum(saved);
  return saved.dump(1) + '\n';
}

Model parse_model(std::string_view text, const std::string& name, host::Catalog& catalog) {
  Json saved = reading(name, "is damaged", [&] { return parse_document(text); });
  require_known_version(saved, name);
  reading(name, "is damaged", [&] { require_intact(saved); });
  auto kernel =
      reading(name, "needs a kernel that cannot be made", [&] { return read_kernel(saved.at("regressor"), catalog); });
  return reading(name, "is damaged", [&] { return read_model(saved, kernel); });
}

Model load_model(const std::filesystem::path& path, host::Catalog& catalog) {
  return parse_model(read_file(path), path.string(), catalog);
}

}  // namespace flockfit::model
