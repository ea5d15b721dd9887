#include "model/file/model_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/names.hpp"
#include "data/series/layout.hpp"
#include "model/file/document.hpp"
#include "model/file/error_scale_json.hpp"
#include "model/file/formats.hpp"
#include "model/file/packed.hpp"
#include "model/file/term_json.hpp"

namespace flockfit::model {
namespace {

constexpr int format_version = 2;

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

RecentErrors read_recent_errors(const Json& saved, const data::Schema& schema) {
  const RecentErrors errors{saved.at("usual"), saved.at("size")};
  if (!schema.is_series() || schema.series->is_soft_sensor || !(errors.usual > 0 && errors.size >= 0)) {
    throw InputError("its recent errors contradict themselves or the schema");
  }
  return errors;
}

void require_matching_sizes(const Model& model, std::size_t columns) {
  if (model.terms.empty()) throw InputError("it has no terms");
  const Eigen::Index targets = model.targets.rows();
  for (const Term& term : model.terms) {
    if (term.bias.size() != model.targets.cols()) {
      throw InputError("a term has {} outputs, but its task has {}", term.bias.size(), model.targets.cols());
    }
    if (term.inputs.columns.size() != columns || model.extents.size() != columns) {
      throw InputError("its features, scaling and extents differ in number");
    }
    if ((targets != 0 && term.is_exact && targets != term.centres.rows()) ||
        (model.rows.size() > 0 && targets != model.rows.rows()) ||
        (!model.times.empty() && std::ssize(model.times) != targets)) {
      throw InputError("its centres, targets and times differ in number");
    }
  }
}

Json task_json(const Model& model) {
  const auto list = [](const Vector& numbers) { return std::vector<double>(numbers.begin(), numbers.end()); };
  if (!model.schema.classes.empty()) {
    return {{"kind", "classification"},
            {"linear", model.link.linear},
            {"logarithmic", model.link.logarithmic},
            {"offsets", list(model.link.offsets)},
            {"class_weights", list(model.class_weights)}};
  }
  Json task{{"kind", "regression"}};
  if (std::isfinite(model.bounds.low)) task["lowest"] = model.bounds.low;
  if (std::isfinite(model.bounds.low) && model.lift_floor) task["lift_floor"] = true;
  if (std::isfinite(model.bounds.high)) task["highest"] = model.bounds.high;
  return task;
}

void read_task(const Json& task, Model& model) {
  const auto classes = std::ssize(model.schema.classes);
  model.bounds = {task.value("lowest", -HUGE_VAL), task.value("highest", HUGE_VAL)};
  model.lift_floor = task.value("lift_floor", false);
  bool fits = model.bounds.low < model.bounds.high && (task.at("kind") == "classification") == (classes > 0);
  if (fits && classes > 0) {
    const auto list = [&](const char* key) -> Vector {
      const auto numbers = task.at(key).get<std::vector<double>>();
      return Vector::Map(numbers.data(), std::ssize(numbers));
    };
    model.link = {task.at("linear"), task.at("logarithmic"), list("offsets")};
    model.class_weights = list("class_weights");
    fits = model.link.offsets.size() == classes &&
           (model.class_weights.size() == 0 || model.class_weights.size() == classes);
  }
  if (!fits) throw InputError("'task' contradicts itself or the schema");
}

/// Everything but the terms.
Model read_without_terms(const Json& saved) {
  const Json& training = saved.at("training");
  Model model{.schema = saved.at("schema").get<data::Schema>(),
              .intervals = read_intervals(saved.at("intervals")),
              .robust = value_named<Robust>(training.at("robust").get<std::string>()),
              .times = unpack_list(training, "times")};
  const std::size_t columns = data::column_features(model.schema.features).size();
  model.targets = unpack_matrix(training, "targets", std::max<std::size_t>(1, model.schema.classes.size()));
  if (training.contains("rows")) model.rows = unpack_matrix(training, "rows", columns, true);
  if (saved["intervals"].contains("scale")) model.error_scale = read_error_scale(saved["intervals"]["scale"], columns);
  if (saved["intervals"].contains("recent"))
    model.recent_errors = read_recent_errors(saved["intervals"]["recent"], model.schema);
  read_task(saved.at("task"), model);
  for (const Json& extent : saved.at("extents")) {
    model.extents.push_back({extent.at(0).get<double>(), extent.at(1).get<double>()});
  }
  return model;
}

void require_known_version(const Json& saved, const std::string& name) {
  if (!saved.contains("format_version") || !saved["format_version"].is_number()) {
    throw InputError("{} is not a model: it has no format_version. Give the model.json that a run wrote.", name);
  }
  if (saved["format_version"] != format_version && saved["format_version"] != 1) {
    throw InputError("{} has format_version {}, and flockfit {} reads versions up to {}. Use a later release.", name,
                     saved["format_version"].dump(), version(), format_version);
  }
}

/// A file without a checksum is accepted, so that a model can be edited on purpose.
void require_intact(Json& saved) {
  if (!saved.contains("checksum")) return;
  const Json claimed = std::exchange(saved["checksum"], nullptr);
  if (claimed != content_checksum(saved)) {
    throw InputError("its content does not match its checksum (remove that key if you edited the file on purpose)");
  }
}

/// Runs one step of loading, and puts the file's name and `complaint` before the message of any InputError.
template <class Step>
auto reading(const std::string& name, std::string_view complaint, const Step& step) {
  constexpr std::size_t longest_reason = 300;
  try {
    return step();
  } catch (const Json::exception& error) {
    // Drops nlohmann's prefix, "[json.exception.kind.number] ", and its quotation, which may be megabytes long.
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
  Json saved =
      object_with_room({{"format_version", format_version}, {"written_by", fmt::format("flockfit {}", version())}});
  saved["checksum"] = nullptr;
  saved["schema"] = model.schema;
  saved["extents"] = Json::array();
  for (const Range& extent : model.extents) saved["extents"].push_back({extent.low, extent.high});
  saved["task"] = task_json(model);
  saved["intervals"] = {{"kind", model.schema.classes.empty() ? "absolute-residuals" : "class-sets"},
                        {"count", model.intervals.count},
                        {"sizes", pack(model.intervals.sizes)},
                        {"growth", pack(model.intervals.growth)}};
  if (model.error_scale) saved["intervals"]["scale"] = error_scale_json(*model.error_scale);
  if (const auto& recent = model.recent_errors)
    saved["intervals"]["recent"] = {{"usual", recent->usual}, {"size", recent->size}};
  saved["training"] = {
      {"robust", name_of(model.robust)}, {"targets", pack(model.targets)}, {"times", pack(model.times)}};
  const bool has_rows = model.rows.size() > 0;
  if (has_rows) saved["training"]["rows"] = pack(model.rows);
  for (const Term& term : model.terms) saved["terms"].push_back(term_json(term, has_rows));
  saved["checksum"] = content_checksum(saved);
  return saved.dump(1) + '\n';
}

Model parse_model(std::string_view text, const std::string& name, host::Catalog& catalog) {
  constexpr std::string_view damaged = "is damaged";
  constexpr std::string_view too_new = "needs a later release";
  Json saved = reading(name, damaged, [&] { return parse_document(text); });
  require_known_version(saved, name);
  reading(name, damaged, [&] { require_intact(saved); });
  const bool is_format_1 = saved["format_version"] == 1;
  if (is_format_1) saved = reading(name, damaged, [&] { return upgraded_from_format_1(std::move(saved)); });
  reading(name, too_new, [&] { require_known(saved, known_format()); });
  Model model = reading(name, damaged, [&] { return read_without_terms(saved); });
  // Whatever the schema's reader skipped is absent when the schema is written again.
  if (!is_format_1) reading(name, too_new, [&] { require_known(saved["schema"], model.schema); });

  const std::size_t columns = data::column_features(model.schema.features).size();
  for (const Json& term : saved["terms"]) {
    auto kernel =
        reading(name, "needs a kernel that cannot be made", [&] { return read_kernel(term, columns, catalog); });
    model.terms.push_back(reading(name, damaged, [&] { return read_term(term, kernel, model.rows); }));
  }
  reading(name, damaged, [&] { require_matching_sizes(model, columns); });
  return model;
}

}  // namespace flockfit::model
