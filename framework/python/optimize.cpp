// The search of models' inputs.
#include "experiments/optimize/optimize.hpp"

#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "base/parallel.hpp"
#include "data/times.hpp"
#include "library/tables.hpp"
#include "python/calls.hpp"

namespace flockfit::python {
namespace {

using experiments::OptimizeRequest;

/// Numbers, or for a category or a time a list of texts, with None for a missing one.
py::object answers_of(const experiments::AnswerColumn& column) {
  const data::Feature& heading = column.heading;
  if (heading.type() == data::ColumnType::number) return array_of(column.values);
  std::vector<std::optional<std::string>> texts(column.values.size());
  for (std::size_t row = 0; row < texts.size(); ++row) {
    const double value = column.values[row];
    if (std::isnan(value)) continue;
    texts[row] = heading.is_time ? data::format_time(value) : heading.levels[static_cast<std::size_t>(value)];
  }
  return py::cast(texts);
}

py::tuple optimize_inputs(const std::vector<Model>& models, OptimizeRequest request,
                          const std::map<std::string, std::pair<double, double>>& ranges, const Texts& settings,
                          std::size_t threads) {
  for (const auto& [name, ends] : ranges) request.ranges[name] = {ends.first, ends.second};
  request.search = minimize_spec(settings);
  const host::Catalog catalog = full_catalog();
  experiments::OptimizeResult result;
  interruptibly(threads, [&](const Runtime& runtime) {
    const Executor executor(runtime.threads, runtime.stop);
    std::vector<model::Model> trained;
    trained.reserve(models.size());
    for (const Model& model : models) trained.push_back(model.state().model);
    result = experiments::optimize(trained, request, catalog);
  });
  py::list columns;
  for (const auto& column : result.columns) columns.append(py::make_tuple(column.heading.name, answers_of(column)));
  return py::make_tuple(columns, result.notes, result.warnings);
}

}  // namespace

void bind_optimize(py::module_& module) {
  py::class_<OptimizeRequest>(module, "Request")
      .def(py::init())
      .def_readwrite("maximize", &OptimizeRequest::maximize)
      .def_readwrite("minimize", &OptimizeRequest::minimize)
      .def_readwrite("levels", &OptimizeRequest::levels)
      .def_readwrite("whole", &OptimizeRequest::whole)
      .def_readwrite("continuous", &OptimizeRequest::continuous)
      .def_readwrite("constraints", &OptimizeRequest::constraints)
      .def_readwrite("extrapolate", &OptimizeRequest::extrapolate)
      .def_readwrite("propose", &OptimizeRequest::propose)
      .def_readwrite("points", &OptimizeRequest::points)
      .def_readwrite("level", &OptimizeRequest::level);
  module.def("categories", [](const Model& model) {
    Texts names;
    for (const data::Feature& feature : model.state().model.schema.features) {
      if (!feature.levels.empty()) names.push_back(feature.name);
    }
    return names;
  });
  module.def("optimize", optimize_inputs);
}

}  // namespace flockfit::python
