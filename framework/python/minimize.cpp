// `minimize`, its ask-and-tell form, and the shipped problems.
#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/parallel.hpp"
#include "cli/study/problems.hpp"
#include "io/pipeline/reader.hpp"
#include "io/pipeline/sweeps.hpp"
#include "python/calls.hpp"

namespace flockfit::python {
namespace {

/// Everything that defines a search, except the function.
struct Task {
  Task(std::vector<double> lower, std::vector<double> upper, const std::vector<bool>& whole, std::vector<double> start,
       std::size_t objective_count, std::size_t constraint_count, const Texts& settings)
      : spec(minimize_spec(settings)), objectives(objective_count), constraints(constraint_count) {
    box.lower = std::move(lower);
    box.upper = std::move(upper);
    for (const bool is_whole : whole) box.kinds.push_back(is_whole ? FLOCKFIT_INTEGER : FLOCKFIT_REAL);
    spec.start = std::move(start);
  }

  sdk::Box box;
  MinimizeSpec spec;
  std::size_t objectives;
  std::size_t constraints;
};

/// The points, values and constraints of the front, each as one row after another, and how the search went.
py::tuple as_tuple(const MinimizeResult& result) {
  std::vector<double> points;
  std::vector<double> values;
  std::vector<double> constraints;
  for (const ScoredPoint& point : result.front) {
    points.insert(points.end(), point.x.begin(), point.x.end());
    values.insert(values.end(), point.values.begin(), point.values.end());
    constraints.insert(constraints.end(), point.constraints.begin(), point.constraints.end());
  }
  return py::make_tuple(array_of(points), array_of(values), array_of(constraints),
                        !result.front.empty() && result.front.front().feasible, result.evaluations,
                        name_of(result.stopped_by));
}

py::object owned(PyObject* result) {
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

/// Calls `function`, and copies what it returns. `name` and `advice` are for the message about a wrong count.
void call_into(std::span<double> room, py::handle function, py::handle argument, const char* name, const char* advice) {
  const py::object result = owned(PyObject_CallOneArg(function.ptr(), argument.ptr()));
  if (room.size() == 1 && PyFloat_Check(result.ptr())) {
    room[0] = PyFloat_AS_DOUBLE(result.ptr());
    return;
  }
  // NumPy would take it for NaN.
  if (result.is_none()) throw py::type_error(fmt::format("{} returned None, and not a number", name));
  const Array numbers(result);
  if (cells_of(numbers).size() != room.size()) {
    throw InputError("{} returned {} in place of {}. {}", name, counted(numbers.size(), "value"), room.size(), advice);
  }
  std::ranges::copy(cells_of(numbers), room.begin());
}

void score_each(const Task& task, py::handle function, py::handle constraints, std::span<const double> points,
                std::span<double> values) {
  const std::size_t width = task.objectives + task.constraints;
  // Each function has a copy of the points, which it may change or keep.
  const Array rows = array_of(points, task.box.dimensions());
  const py::object other_rows = task.constraints > 0 ? array_of(points, task.box.dimensions()) : py::object();
  for (py::ssize_t i = 0; i < rows.shape(0); ++i) {
    const std::span own = values.subspan(i * width, width);
    call_into(own.first(task.objectives), function, owned(PySequence_GetItem(rows.ptr(), i)), "the function",
              "Give the number of objectives as objectives=.");
    if (task.constraints == 0) continue;
    call_into(own.last(task.constraints), constraints, owned(PySequence_GetItem(other_rows.ptr(), i)),
              "the constraints", "Each point needs as many as the first.");
  }
}

/// If `batched`, `function` maps rows of points to rows of objectives and constraints.
py::tuple minimize_function(const Task& task, const py::object& function, const py::object& constraints, bool batched,
                            const py::object& callback) {
  femode_t callers_mode;
  fegetmode(&callers_mode);
  const auto evaluate = [&](std::span<const double> points, std::span<double> values) {
    const InPython in_python(&callers_mode);
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (!batched) return score_each(task, function, constraints, points, values);
    call_into(values, function, array_of(points, task.box.dimensions()), "the function", "");
  };
  Callback watch;
  if (!callback.is_none()) {
    watch = [&](const MinimizeResult& so_far) {
      const InPython in_python(&callers_mode);
      return callback(as_tuple(so_far)).cast<bool>();
    };
  }
  // Whole batches take the GIL once each, but a time limit is only looked at between calls.
  const Objective objective{.evaluate = evaluate,
                            .count = task.objectives,
                            .constraints = task.constraints,
                            .vectorized = batched || task.spec.limits.seconds == 0};
  const Runtime runtime{.plugins = python_optimizers()};
  MinimizeResult result;
  {
    const py::gil_scoped_release released;
    result = minimize(objective, task.box, task.spec, runtime, watch);
  }
  return as_tuple(result);
}

/// Ending the search waits for its thread, on which a Python optimizer needs the GIL.
struct DeleteWithoutLock {
  void operator()(Minimizer* minimizer) const {
    const py::gil_scoped_release released;
    delete minimizer;
  }
};
using HeldMinimizer = std::unique_ptr<Minimizer, DeleteWithoutLock>;

HeldMinimizer start_minimizer(const Task& task) {
  const Runtime runtime{.plugins = python_optimizers()};
  const py::gil_scoped_release released;
  return HeldMinimizer(new Minimizer(task.box, task.spec, task.objectives, task.constraints, runtime));
}

void tell_minimizer(Minimizer& minimizer, const Array& values) {
  const py::gil_scoped_release released;
  minimizer.tell(cells_of(values));
}

experiments::Problem load_problem(const Texts& settings) {
  cli::Job job{.catalog = full_catalog()};
  job.pipeline = pipeline::parse_pipeline("", "the problem", settings, job.catalog);
  return cli::only_problem(job);
}

py::dict describe_problem(const experiments::Problem& problem) {
  using namespace py::literals;
  const search::Objective& objective = *problem.objective;
  const sdk::Box& box = objective.box();
  return py::dict("lower"_a = box.lower, "upper"_a = box.upper, "whole"_a = integrality_of(box),
                  "objectives"_a = objective.count(), "constraints"_a = objective.constraints(),
                  "optimum"_a = problem.solution.optimum, "warnings"_a = problem.warnings);
}

Array problem_values(const experiments::Problem& problem, const Array& points) {
  const search::Objective& objective = *problem.objective;
  const std::size_t dimensions = objective.box().dimensions();
  if (points.ndim() != 2 || points.shape(1) != static_cast<py::ssize_t>(dimensions)) {
    throw InputError("a point of '{}' has {}", problem.name, counted(dimensions, "coordinate"));
  }
  std::vector<double> values(points.shape(0) * objective.width());
  if (!values.empty()) {
    const py::gil_scoped_release released;
    // parallel_for flushes denormals, so the values have the same bits as in a search.
    parallel_for(1, [&](std::size_t) { objective.score(cells_of(points), values, {}); });
  }
  return array_of(values, objective.width());
}

}  // namespace

MinimizeSpec minimize_spec(const Texts& settings) {
  // A pipeline must have data or a problem. A placeholder variable gives it a problem that needs no plugin.
  Texts all{"variables.x={low=0, high=1}"};
  append(all, settings);
  pipeline::Pipeline asked = pipeline::parse_pipeline("", "the settings", all, full_catalog());
  if (asked.compare || asked.search.repeats > 1) {
    throw InputError("this makes one search, so it takes no [compare] and no search.repeats");
  }
  pipeline::narrow_to_one_search(asked);
  return {asked.seed, asked.search.optimizer, asked.search.limits, asked.islands, asked.labels};
}

void bind_minimize(py::module_& module) {
  using Numbers = std::vector<double>;
  py::class_<Task>(module, "Task")
      .def(py::init<Numbers, Numbers, const std::vector<bool>&, Numbers, std::size_t, std::size_t, const Texts&>());
  module.def("minimize", minimize_function);
  py::class_<Minimizer, HeldMinimizer>(module, "Minimizer")
      .def(py::init(&start_minimizer))
      .def("ask", [](const Minimizer& minimizer) { return array_of(minimizer.ask()); })
      .def("tell", tell_minimizer)
      .def("result", [](const Minimizer& minimizer) { return as_tuple(minimizer.result()); });
  py::class_<experiments::Problem>(module, "Problem")
      .def(py::init(&load_problem))
      .def("describe", describe_problem)
      .def("evaluate", problem_values);
}

}  // namespace flockfit::python
