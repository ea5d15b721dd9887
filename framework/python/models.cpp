// Fitting and predicting.
#include <optional>
#include <variant>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "cli/study/session.hpp"
#include "io/files.hpp"
#include "io/pipeline/reader.hpp"
#include "io/pipeline/sweeps.hpp"
#include "library/tables.hpp"
#include "model/file/model_file.hpp"
#include "python/calls.hpp"
#include "python/reports.hpp"
#include "python/tables.hpp"

namespace flockfit::python {
namespace {

/// A frame's columns, or a matrix with its columns' names.
using Features = std::variant<std::vector<FrameColumn>, std::pair<Array, Texts>>;

data::Table table_from(const Features& features, const data::ReadOptions& options,
                       const std::vector<data::KnownColumn>& known) {
  if (const auto* columns = std::get_if<0>(&features)) return read_frame(*columns, options, known);
  const auto& [cells, names] = std::get<1>(features);
  return tables::table_of({cells_of(cells), names});
}

pipeline::Pipeline pipeline_of_estimator(const Texts& settings) {
  const std::filesystem::path placeholder = "X";
  pipeline::Pipeline asked = pipeline::pipeline_for_table(placeholder, settings, full_catalog());
  if (asked.series || asked.compare || asked.data.path != placeholder || !asked.data.test_path.empty() ||
      !asked.data.target.empty() || asked.data.task) {
    throw InputError(
        "an estimator learns X and y, so it takes no [series], [compare], or path, target or task in [data]. Give "
        "those to flockfit.run or flockfit.compare.");
  }
  pipeline::narrow_to_one_search(asked);
  asked.automatic = true;
  return asked;
}

std::pair<FitResult, SharedReport> fit_model(const Features& features, const std::string& target, const Array& y,
                                             const Texts& labels, const Array& weights,
                                             const std::vector<std::size_t>& groups, const Texts& settings,
                                             std::size_t threads) {
  pipeline::Pipeline asked = pipeline_of_estimator(settings);
  const Samples samples{
      .y = cells_of(y), .target_name = target, .groups = groups, .labels = labels, .weights = cells_of(weights)};
  std::unique_ptr<tables::Fit> fitted;
  interruptibly(threads, [&](const Runtime& runtime) {
    const Stopwatch watch;
    fitted = std::make_unique<tables::Fit>(
        tables::fit(table_from(features, asked.data.read, {}), samples, asked.data, asked.spec(), runtime));
    fitted->details.seconds = watch.seconds();
  });
  return {fitted->summary, {cli::shared_report(std::move(fitted->details))}};
}

std::size_t rows_in(const Features& features) {
  if (const auto* columns = std::get_if<0>(&features)) return columns->empty() ? 0 : columns->front().size();
  return std::get<1>(features).first.shape(0);
}

Prediction prediction_of(const Model& model, const Features& features, std::optional<double> level,
                         std::size_t threads) {
  // Starting a thread takes longer than predicting so few rows.
  constexpr std::size_t few_rows = 64;
  const data::Schema& schema = model.state().model.schema;
  Prediction prediction;
  const auto work = [&](const Runtime& runtime) {
    const auto known = features.index() == 0 ? schema.known_columns() : std::vector<data::KnownColumn>();
    prediction = tables::predict(model, table_from(features, schema.read, known), level, runtime);
  };
  if (rows_in(features) > few_rows) {
    interruptibly(threads, work);
  } else {
    const py::gil_scoped_release released;
    work({.threads = 1});
  }
  return prediction;
}

py::tuple predict_rows(const Model& model, const Features& features, std::optional<double> level, std::size_t threads) {
  const Prediction got = prediction_of(model, features, level, threads);
  if (const std::size_t classes = model.state().model.schema.classes.size(); classes > 0) {
    const py::array_t<std::size_t> decided(std::ssize(got.classes), got.classes.data());
    return py::make_tuple(got.warnings, decided, array_of(got.probabilities, classes), got.sets);
  }
  if (!level) return py::make_tuple(got.warnings, array_of(got.values));
  return py::make_tuple(got.warnings, array_of(got.lower), array_of(got.upper));
}

Model parsed_model(std::string_view text, const std::string& name) {
  host::Catalog catalog = full_catalog();
  const py::gil_scoped_release released;
  return tables::shared(model::parse_model(text, name, catalog));
}

py::list members_of(const FitResult& result) {
  using namespace py::literals;
  py::list members;
  for (const auto& [member, weight, error] : result.members) {
    members.append(
        py::dict("name"_a = member.name, "kernel"_a = member.kernel, "weight"_a = weight, "error"_a = error));
  }
  return members;
}

}  // namespace

void bind_models(py::module_& module) {
  py::class_<Model>(module, "Model")
      .def_static("parse", parsed_model)
      .def_static("load", [](const std::string& path) { return parsed_model(read_file(path), path); })
      .def("save", [](const Model& model, const std::string& path) { write_file(path, model.to_json()); })
      .def("columns", &Model::columns)
      .def("features", &Model::features)
      .def("classes", &Model::classes)
      .def("predict", predict_rows)
      .def(py::pickle([](const Model& model) { return model.to_json(); },
                      [](const std::string& text) { return parsed_model(text, "the pickle"); }));
  py::class_<FrontModel>(module, "FrontModel")
      .def_readonly("model", &FrontModel::model)
      .def_readonly("score", &FrontModel::score);
  py::class_<FitResult>(module, "Fit")
      .def_property_readonly("model", [](const FitResult& result) { return result.model; })
      .def_property_readonly("members", members_of)
      .def_readonly("front", &FitResult::front)
      .def_readonly("kernel", &FitResult::kernel)
      .def_readonly("parameters", &FitResult::parameters)
      .def_readonly("importance", &FitResult::importance)
      .def_readonly("validation_error", &FitResult::validation_error)
      .def_readonly("notes", &FitResult::notes)
      .def_readonly("warnings", &FitResult::warnings);
  module.def("fit", fit_model);
}

}  // namespace flockfit::python
