#include "base/error.hpp"
#include "devtools/description.hpp"
#include "devtools/devtools.hpp"
#include "search/chain.hpp"

namespace flockfit::devtools {
namespace {

/// Lower errors count as 0, as in the CEC competitions: the last digits say nothing about an optimizer.
constexpr double solved_below = 1e-8;

pipeline::OneOrMore<std::string> test_functions(const host::Catalog& catalog, bool with_gradients) {
  Notes unloadable;
  pipeline::OneOrMore<std::string> names;
  for (const auto& plugin : all_plugins(catalog, unloadable)) {
    if (plugin->extension(FLOCKFIT_PROBLEM_TEST_FUNCTION) == nullptr) continue;
    if (with_gradients && plugin->extension(FLOCKFIT_PROBLEM_GRADIENT) == nullptr) continue;
    names.push_back(plugin->name);
  }
  if (names.empty()) throw Failure("no test function is installed");
  return names;
}

void require_within(std::size_t value, std::size_t least, std::size_t most, std::string_view option) {
  if (value < least || value > most)
    throw InputError("--{} is {}, but must be from {} to {}", option, value, least, most);
}

}  // namespace

pipeline::Pipeline bench_pipeline(const BenchRequest& request, const host::Catalog& catalog) {
  require_within(request.dimensions, 2, 1000, "dimensions");
  require_within(request.evaluations, 1, 100'000'000, "evaluations");
  require_within(request.repeats, 1, 10'000, "repeats");
  bool needs_gradients = false;
  for (const std::string& name : request.optimizers) needs_gradients |= search::Chain(catalog, name).needs_gradients();

  pipeline::Pipeline bench;
  bench.seed = request.seed;
  bench.search.limits.evaluations = request.evaluations;
  bench.problem = {.names = test_functions(catalog, needs_gradients), .dimensions = {request.dimensions}};
  bench.compare = {
      .optimizers = request.optimizers, .repeats = request.repeats, .negligible = solved_below, .redraw = true};
  return bench;
}

}  // namespace flockfit::devtools
