#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "host/catalog.hpp"
#include "host/encoding.hpp"
#include "host/kernel.hpp"
#include "host/optimizer.hpp"
#include "host/problem.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace flockfit;

namespace {

/// Breaks the plugins of plugins/fault.h for as long as it lasts.
struct Fault {
  explicit Fault(const char* name) { setenv("FLOCKFIT_TEST_FAULT", name, 1); }
  ~Fault() { unsetenv("FLOCKFIT_TEST_FAULT"); }
};

host::Catalog test_catalog() {
  return host::Catalog({FLOCKFIT_TEST_PLUGINS});
}

host::Optimizer optimizer_named(const std::string& name, const OptionValues& options = {}) {
  return {{"mine", test_catalog().load(name), options}, {.box = {2, -1, 1}, .evaluations = 100}, Random(0, "test")};
}

host::Encoding encoding_named(const std::string& name) {
  return {test_catalog().resolve(PluginKind::encoding, name), {.parameters = {{"gamma", 0, 1, 9, 2, 0, 10}}}};
}

host::Kernel sum_of(const std::string& part) {
  host::Catalog catalog = test_catalog();
  catalog.define(PluginKind::kernel, "sum", "mixed", {{"parts", std::vector<std::string>{"linear", part}}});
  return {catalog, "sum", {}};
}

/// Values for a kernel of up to four parameters.
constexpr double one = 1;
constexpr std::array ones{&one, &one, &one, &one};

/// Some answers of the four plugins whose names start with this prefix.
std::vector<double> answers_of(const std::string& prefix) {
  host::Optimizer optimizer = optimizer_named(prefix + "optimizer");
  const auto first = optimizer.ask().points;
  optimizer.tell(std::vector(first.begin(), first.end()), std::vector(first.size() / 2, 1.0), 0.1);
  const auto second = optimizer.ask().points;
  std::vector answers(second.begin(), second.end());

  const std::vector cells{0.25, 1.0};
  const flockfit_rows rows = host::rows_view(cells.data(), 2, 1, 2);
  std::vector<double> tile(4);
  sum_of(prefix + "kernel").fill(ones.data(), rows, rows, tile.data(), 2);
  answers.push_back(tile[1]);

  encoding_named(prefix + "encoding").decode(std::span(cells).first(1), {&answers.emplace_back(), 1}, {});
  const host::Problem problem(test_catalog().resolve(PluginKind::problem, prefix + "problem"), 0, Random(0, "test"));
  problem.evaluate(problem.box().upper, {&answers.emplace_back(), 1});
  return answers;
}

}  // namespace

TEST_CASE("plugins of every kind that were built for the first ABI still work") {
  const host::Catalog catalog = test_catalog();

  host::Optimizer optimizer = optimizer_named("v1-optimizer", {{"reach", 0.0}});
  CHECK(std::ranges::count(optimizer.ask().points, 0.0) == 20);
  optimizer.tell(std::vector{0.25, 0.25}, std::vector{1.0}, 0.1);
  CHECK(std::ranges::count(optimizer.ask().points, 0.25) == 20);

  const host::Kernel kernel(catalog, "v1-kernel", {});
  const double width = 2;
  const double* values = &width;
  const std::vector cells{0.0, 1.0};
  const flockfit_rows rows = host::rows_view(cells.data(), 2, 1, 2);
  std::vector<double> tile(4);
  kernel.fill(&values, rows, rows, tile.data(), 2);
  CHECK(tile[1] == Approx(std::exp(-0.5)));
  CHECK((kernel.has_gradient() && kernel.has_distances()));

  std::vector<double> decoded(1);
  encoding_named("v1-encoding").decode(std::vector{4.0}, decoded, {});
  CHECK(decoded[0] == 4);

  const host::Problem problem(catalog.resolve(PluginKind::problem, "v1-problem"), 0, Random(0, "test"));
  problem.evaluate(std::vector{0.5, 1.0}, decoded);
  CHECK(decoded[0] == 3);
  CHECK(problem.has_gradient());
}

#ifdef FLOCKFIT_TEST_GROWN
static_assert(sizeof(flockfit_descriptor) > sdk::FirstSize<flockfit_descriptor>::bytes);
#endif

TEST_CASE("plugins whose structs have grown give the answers of those whose structs have not") {
  const host::Catalog catalog = test_catalog();
  const auto size_of_functions = [&](const std::string& name) {
    return static_cast<const flockfit_kernel*>(catalog.load(name)->descriptor.functions)->size;
  };
  REQUIRE(size_of_functions("grown-kernel") > size_of_functions("template-kernel"));
  CHECK(answers_of("grown-") == answers_of("template-"));
}

TEST_CASE("a field that was added later is read only where it exists") {
  const Fault with_map("feature-map");
  CHECK(host::Kernel(test_catalog(), "v1-kernel", {}).mapped_dimensions(ones.data(), 2) == 14);
  CHECK(sum_of("v1-kernel").mapped_dimensions(ones.data(), 2) == 16);

  const flockfit_kernel_feature_map first{.size = sdk::FirstSize<flockfit_kernel_feature_map>::bytes};
  CHECK(FLOCKFIT_HAS_FIELD(&first, flockfit_kernel_feature_map, map));
  CHECK(!FLOCKFIT_HAS_FIELD(&first, flockfit_kernel_feature_map, count_dimensions));
}

TEST_CASE("the copy of a larger struct does not claim the bytes that it lacks") {
  const struct {
    flockfit_marker known;
    std::size_t unknown;
  } larger{{.size = sizeof larger}, 1};
  CHECK(sdk::copy_of(&larger.known).size == sizeof(flockfit_marker));
}

TEST_CASE("a throw while counting a feature map's dimensions becomes a message") {
  CHECK_THROWS_WITH(host::Kernel(test_catalog(), "unmappable", {}).mapped_dimensions(ones.data(), 2),
                    "kernel 'unmappable' failed: it lost count");
  CHECK_THROWS_WITH(sum_of("unmappable").mapped_dimensions(ones.data(), 2),
                    mentions("its part 'unmappable': it lost count"));
}

TEST_CASE("a parameter or a box without a size, and a parameter without a name, are refused") {
  for (const char* fault : {"no-size", "no-name"}) {
    const Fault broken(fault);
    CHECK_THROWS_WITH(host::Kernel(test_catalog(), "v1-kernel", {}), mentions("lacks a size or a name"));
  }
  const Fault broken("no-size");
  CHECK_THROWS_WITH(host::Problem(test_catalog().resolve(PluginKind::problem, "v1-problem"), 0, Random(0, "test")),
                    mentions("v1-problem") && mentions("lacks a size"));
}

TEST_CASE("neither the host nor a mixed kernel uses an extension that is too small") {
  REQUIRE(sum_of("v1-kernel").has_gradient());
  const Fault broken("short-gradient");
  CHECK(!host::Kernel(test_catalog(), "v1-kernel", {}).has_gradient());
  CHECK(!sum_of("v1-kernel").has_gradient());
}

TEST_CASE("the SDK declines an earlier host, and a task that is too small") {
  const auto plugin = test_catalog().load("template-problem");
  const auto entry = reinterpret_cast<decltype(&flockfit_plugin)>(load_symbol(plugin->path, "flockfit_plugin"));
  CHECK(entry(FLOCKFIT_ABI_VERSION - 1) == nullptr);
  CHECK(entry(FLOCKFIT_ABI_VERSION + 1) != nullptr);

  const flockfit_problem_task task{.size = sizeof(std::size_t)};
  std::string reason;
  const flockfit_writer error = host::writer_view(reason);
  void* instance = nullptr;
  CHECK(plugin->functions<flockfit_problem>().create(&task, &instance, &error) == FLOCKFIT_FAILED);
  CHECK_THAT(reason, mentions("too small"));
}

TEST_CASE("a library that is no plugin is refused by name") {
  const testing::Scratch scratch;
  const auto text = scratch.file("notes.so", "not a library");
  CHECK_THROWS_AS(host::Plugin(text), InputError);
  CHECK_THROWS_WITH(host::Plugin(text), mentions("notes.so is not a usable flockfit plugin"));
  CHECK_THROWS_WITH(test_catalog().load("no-entry"), mentions("no-entry.so") && mentions("does not export"));
}

TEST_CASE("a wrong descriptor is refused by name") {
  const auto [fault, cause] = GENERATE(table<const char*, const char*>({{"other-abi", "built for ABI version 99"},
                                                                        {"declines", "declines ABI version 1"},
                                                                        {"other-name", "must be stranger.so"},
                                                                        {"no-tell", "that kind's functions"}}));
  const Fault broken(fault);
  CHECK_THROWS_AS(test_catalog().load("v1-optimizer"), InputError);
  CHECK_THROWS_WITH(test_catalog().load("v1-optimizer"), mentions("v1-optimizer.so") && mentions(cause));
}

TEST_CASE("what a plugin throws becomes a message that names it") {
  const auto second_batch = [](const std::string& what) {
    host::Optimizer optimizer = optimizer_named("thrower", {{"throws", what}});
    optimizer.tell(optimizer.ask().points, std::vector{1.0}, 0.5);
    return optimizer.ask();
  };
  CHECK_THROWS_AS(second_batch("error"), Failure);
  CHECK_THROWS_AS(second_batch("bad-input"), InputError);
  CHECK_THROWS_WITH(second_batch("error"), "optimizer 'mine' (thrower) failed: the swarm has fled");
  CHECK_THROWS_WITH(second_batch("number"), mentions("thrower") && mentions("not a std::exception"));
  CHECK_THROWS_WITH(second_batch("undeclared"), mentions("thrower") && mentions("option 'absent'"));
}

TEST_CASE("NaN from a plugin becomes a message that names it") {
  const Fault broken("nan");
  CHECK_THROWS_WITH(optimizer_named("v1-optimizer").ask(), mentions("v1-optimizer") && mentions("NaN"));
  std::vector<double> decoded(1);
  CHECK_THROWS_WITH(encoding_named("v1-encoding").decode(std::vector{4.0}, decoded, {}),
                    mentions("v1-encoding") && mentions("NaN"));
}

TEST_CASE("options are checked against their declaration") {
  CHECK_THROWS_WITH(optimizer_named("v1-optimizer", {{"reach", 2.0}}), mentions("optimizer.mine.reach is 2"));
  CHECK_THROWS_WITH(optimizer_named("v1-optimizer", {{"raech", 0.1}}), mentions("'reach'"));
  CHECK_THROWS_WITH(optimizer_named("thrower", {{"throws", std::string("numbr")}}), mentions("'number'"));
}

TEST_CASE("a name is never a path, and a plugin serves as its own kind only") {
  CHECK_THROWS_AS(test_catalog().load("../test-plugins/v1-kernel"), InputError);
  CHECK_THROWS_WITH(test_catalog().resolve(PluginKind::optimizer, "v1-kernel"), mentions("no optimizer 'v1-kernel'"));
}
