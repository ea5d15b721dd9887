#include "python/calls.hpp"

#include <chrono>
#include <exception>
#include <future>
#include <stop_token>

#include "base/error.hpp"
#include "base/installation.hpp"

namespace flockfit::python {
namespace {

/// Throws at the first progress after a stop request. A stopped fit would otherwise train its best candidate, which is
/// wasted when Python has raised KeyboardInterrupt.
class Abandonment : public Progress {
 public:
  void advance(std::size_t /*evaluations*/, double /*best*/) override { check(); }
  void announce(const std::string& /*activity*/) override { check(); }

  std::stop_source source;

 private:
  void check() const {
    if (source.stop_requested()) throw Failure("the call was interrupted");
  }
};

/// The package passes its arguments on as --set values. Its users never typed that option, so messages leave it out.
std::string without_option(std::string message) {
  for (const std::string_view option : {"--set: ", "--set "}) {
    if (message.starts_with(option)) message.erase(0, option.size());
  }
  return message;
}

void translate(std::exception_ptr error) {
  try {
    std::rethrow_exception(std::move(error));
  } catch (OptimizerError& carried) {
    carried.cause.restore();
  } catch (const InputError& problem) {
    PyErr_SetString(PyExc_ValueError, without_option(problem.what()).c_str());
  }
}

}  // namespace

Array array_of(std::span<const double> numbers) {
  Array array(std::ssize(numbers));
  std::ranges::copy(numbers, array.mutable_data());
  return array;
}

Array array_of(std::span<const double> cells, std::size_t columns) {
  Array array({cells.size() / columns, columns});
  std::ranges::copy(cells, array.mutable_data());
  return array;
}

std::vector<bool> integrality_of(const sdk::Box& box) {
  std::vector<bool> whole;
  for (const int kind : box.kinds) whole.push_back(kind == FLOCKFIT_INTEGER);
  return whole;
}

InPython::InPython(const femode_t* mode) : lock_(PyGILState_Ensure()) {
  fegetmode(&library_mode_);
  fesetmode(mode);
}

InPython::~InPython() {
  fesetmode(&library_mode_);
  PyGILState_Release(lock_);
}

host::Catalog full_catalog() {
  return host::Catalog({}, "@flockfit.optimizer").with_plugins(python_optimizers());
}

void interruptibly(std::size_t threads, const std::function<void(const Runtime&)>& work) {
  Abandonment abandonment;
  const Runtime runtime{threads, abandonment.source.get_token(), &abandonment, {}, python_optimizers()};
  const py::gil_scoped_release released;
  // Its destructor waits for the thread.
  std::future<void> done = std::async(std::launch::async, [&] { work(runtime); });
  while (done.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    const py::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() == 0) continue;
    abandonment.source.request_stop();
    throw py::error_already_set();
  }
  done.get();
}

}  // namespace flockfit::python

PYBIND11_MODULE(core, module) {
  using namespace flockfit::python;
  module.attr("version") = flockfit::version();
  py::register_local_exception_translator(translate);
  bind_tables(module);
  bind_studies(module);
  bind_models(module);
  bind_minimize(module);
  bind_optimize(module);
  bind_optimizers(module);
}
