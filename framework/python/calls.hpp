// What all calls between Python and C++ share.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cfenv>
#include <flockfit/library.hpp>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "host/catalog.hpp"

namespace flockfit::python {

namespace py = pybind11;

/// An argument of this type takes anything that NumPy can turn into numbers.
using Array = py::array_t<double, py::array::c_style | py::array::forcecast>;
using Texts = std::vector<std::string>;

[[nodiscard]] inline std::span<const double> cells_of(const Array& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

/// Both copy the numbers.
[[nodiscard]] Array array_of(std::span<const double> numbers);
[[nodiscard]] Array array_of(std::span<const double> cells, std::size_t columns);

/// Whether each coordinate is a whole number.
[[nodiscard]] std::vector<bool> integrality_of(const sdk::Box& box);

/// Lets the current thread run Python: it holds the GIL, and has this floating-point mode in place of the library's.
class InPython {
 public:
  explicit InPython(const femode_t* mode = FE_DFL_MODE);
  ~InPython();
  InPython(const InPython&) = delete;
  InPython& operator=(const InPython&) = delete;

 private:
  femode_t library_mode_{};
  PyGILState_STATE lock_;
};

/// Carries a Python optimizer's exception through the host, which would reduce a std::exception to its message.
struct [[gnu::visibility("hidden")]] OptimizerError {
  py::error_already_set cause;
};

/// The optimizers that are defined in Python. They are never freed. The caller holds the GIL.
[[nodiscard]] std::vector<const flockfit_descriptor*> python_optimizers();

/// The installed plugins, and the optimizers that are defined in Python. The caller holds the GIL.
[[nodiscard]] host::Catalog full_catalog();

/// From settings of the form KEY=VALUE. The caller holds the GIL.
[[nodiscard]] MinimizeSpec minimize_spec(const Texts& settings);

/// Runs `work` on a thread of its own and without the GIL, while this one looks out for signals. If a handler raises,
/// as that of Ctrl-C does, the work is abandoned and the exception is passed on.
void interruptibly(std::size_t threads, const std::function<void(const Runtime&)>& work);

void bind_tables(py::module_& module);
void bind_models(py::module_& module);
void bind_minimize(py::module_& module);
void bind_optimize(py::module_& module);
void bind_optimizers(py::module_& module);
void bind_studies(py::module_& module);

}  // namespace flockfit::python
