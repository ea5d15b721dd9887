// Presents a Python generator to the host as an optimizer plugin.
#include <array>
#include <deque>
#include <flockfit/optimizer.hpp>
#include <map>
#include <memory>
#include <utility>
#include <variant>

#include "base/error.hpp"
#include "python/calls.hpp"

namespace flockfit::python {
namespace {

/// The ABI gives an instance its options but not its descriptor, so this option names the definition.
constexpr const char* generator_option = "generator";

using Preset = std::variant<bool, std::int64_t, double, std::string>;

struct Definition {
  std::string name;
  std::string version;
  std::string summary;
  std::map<std::string, Preset> presets;
  /// Takes a `SearchHandle` and the options, and returns the function that makes each step.
  py::object start;
  std::unique_ptr<const sdk::Plugin> plugin;
  flockfit_descriptor descriptor{};
};

/// The GIL guards it. It is never destroyed, since the interpreter is gone by then.
struct Definitions {
  /// A running search may still use one that was replaced.
  std::deque<Definition> all;
  std::map<std::string, const Definition*> latest;
};

Definitions& definitions() {
  static auto* const made = new Definitions;
  return *made;
}

/// Python may keep this for longer than the search lasts.
struct SearchHandle {
  sdk::Search* search = nullptr;

  [[nodiscard]] sdk::Search& get() const {
    if (search == nullptr) throw Failure("this search has ended");
    return *search;
  }
};

Array points_of(const sdk::Population& population, std::size_t dimensions) {
  std::vector<double> cells;
  for (const sdk::Candidate& candidate : population) cells.insert(cells.end(), candidate.x.begin(), candidate.x.end());
  return array_of(cells, dimensions);
}

py::dict option_values(const Definition& definition, const sdk::Options& options) {
  py::dict values;
  for (const auto& [name, preset] : definition.presets) {
    Preset value = preset;
    if (auto* flag = std::get_if<bool>(&value)) *flag = options.flag(name.c_str());
    if (auto* whole = std::get_if<std::int64_t>(&value)) *whole = static_cast<std::int64_t>(options.real(name.c_str()));
    if (auto* real = std::get_if<double>(&value)) *real = options.real(name.c_str());
    if (auto* text = std::get_if<std::string>(&value)) *text = options.text(name.c_str());
    values[name.c_str()] = value;
  }
  return values;
}

/// What a generator threw during the `ask` that this thread is in.
thread_local std::unique_ptr<OptimizerError> generator_failure;

class Generator {
 public:
  explicit Generator(sdk::Search& search) : search_(search) {}
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;

  ~Generator() {
    const InPython in_python;
    step_ = py::object();
    handle_->search = nullptr;
  }

  /// Tells it the scores of `batch`, and replaces that with the next one. False once it has ended.
  bool advance(sdk::Population& batch) {
    const InPython in_python;
    try {
      return exchange(batch);
    } catch (const py::error_already_set& error) {
      generator_failure = std::make_unique<OptimizerError>(OptimizerError{error});
      return false;
    }
  }

 private:
  bool exchange(sdk::Population& batch) {
    if (!step_) {
      const Definition& definition = *definitions().latest.at(search_.options.text(generator_option));
      step_ = definition.start(handle_, option_values(definition, search_.options));
    }
    std::vector<double> scores;
    for (const sdk::Candidate& candidate : batch) {
      if (candidate.objectives.empty()) scores.push_back(candidate.score);
      scores.insert(scores.end(), candidate.objectives.begin(), candidate.objectives.end());
    }
    const std::size_t dimensions = search_.dimensions();
    const py::object next = step_(points_of(batch, dimensions), array_of(scores));
    if (next.is_none()) return false;
    const Array points(next);
    batch.resize(points.size() / dimensions);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      batch[i].x.assign(points.data() + i * dimensions, points.data() + (i + 1) * dimensions);
    }
    return true;
  }

  sdk::Search& search_;
  std::shared_ptr<SearchHandle> handle_ = std::make_shared<SearchHandle>(SearchHandle{&search_});
  py::object step_;
};

sdk::Loop follow_generator(sdk::Search& search) {
  Generator generator(search);
  sdk::Population batch;
  while (generator.advance(batch)) co_await search.score(batch);
}

flockfit_status ask_or_throw(void* instance, flockfit_batch* batch, const flockfit_writer* error) {
  const flockfit_status status = sdk::Driver::ask(instance, batch, error);
  if (const std::unique_ptr<OptimizerError> failure = std::move(generator_failure)) throw OptimizerError(*failure);
  return status;
}

template <sdk::Abilities abilities>
void describe_plugin(Definition& definition, const sdk::About& about) {
  static constexpr flockfit_optimizer functions{sizeof(flockfit_optimizer),
                                                sdk::Driver::create<follow_generator, abilities>, sdk::Driver::destroy,
                                                ask_or_throw, sdk::Driver::tell};
  // NOLINTNEXTLINE(modernize-make-unique): a plugin cannot be moved.
  definition.plugin.reset(new sdk::Plugin(sdk::optimizer<follow_generator, abilities>(about)));
  definition.descriptor = *definition.plugin->descriptor();
  definition.descriptor.functions = &functions;
}

flockfit_option option_of(const char* name, const Preset& preset) {
  if (const auto* flag = std::get_if<bool>(&preset)) return sdk::flag(name, *flag, "");
  if (const auto* real = std::get_if<double>(&preset)) return sdk::real(name, *real, {-1e308, 1e308}, "");
  if (const auto* text = std::get_if<std::string>(&preset)) return sdk::choice(name, text->c_str(), nullptr, "");
  return sdk::integer(name, static_cast<double>(std::get<std::int64_t>(preset)), {-1e15, 1e15}, "");
}

void define_optimizer(std::string name, std::string version, std::string summary, bool pareto,
                      std::map<std::string, Preset> presets, py::object start) {
  Definition& made = definitions().all.emplace_back(
      Definition{std::move(name), std::move(version), std::move(summary), std::move(presets), std::move(start)});
  sdk::About about{made.name.c_str(), made.version.c_str(), made.summary.c_str()};
  for (const auto& [option, preset] : made.presets) about.options.push_back(option_of(option.c_str(), preset));
  about.options.push_back(sdk::choice(generator_option, about.name, about.name, "Its name in Python"));
  pareto ? describe_plugin<sdk::Abilities{.pareto = true}>(made, about)
         : describe_plugin<sdk::Abilities{}>(made, about);
  // The host checks it now, so that a wrong definition does not spoil every later call.
  static_cast<void>(host::Catalog().with_plugins(std::array{&std::as_const(made.descriptor)}));
  definitions().latest[made.name] = &made;
}

py::dict describe_search(const SearchHandle& handle) {
  using namespace py::literals;
  sdk::Search& search = handle.get();
  return py::dict("lower"_a = array_of(search.box.lower), "upper"_a = array_of(search.box.upper),
                  "whole"_a = integrality_of(search.box), "guess"_a = array_of(search.guess()),
                  "objectives"_a = search.objectives(), "evaluations"_a = search.evaluations(),
                  "seed"_a = search.random.below(std::size_t{1} << 53));
}

}  // namespace

std::vector<const flockfit_descriptor*> python_optimizers() {
  std::vector<const flockfit_descriptor*> descriptors;
  for (const auto& [name, definition] : definitions().latest) descriptors.push_back(&definition->descriptor);
  return descriptors;
}

void bind_optimizers(py::module_& module) {
  py::class_<SearchHandle, std::shared_ptr<SearchHandle>>(module, "Search")
      .def("describe", describe_search)
      .def("progress", [](const SearchHandle& handle) { return handle.get().progress(); })
      .def("best",
           [](const SearchHandle& handle) {
             const sdk::Candidate& best = handle.get().best();
             return py::make_tuple(array_of(best.x), best.score);
           })
      .def("first_population", [](const SearchHandle& handle, std::size_t size) {
        return points_of(handle.get().first_population(size), handle.get().dimensions());
      });
  module.def("define_optimizer", define_optimizer);
}

}  // namespace flockfit::python
