#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/error.hpp"
#include "host/catalog.hpp"
#include "host/encoding.hpp"
#include "host/kernel.hpp"
#include "host/optimizer.hpp"
#include "host/problem.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace flockfit;
using host::Kind;

namespace {

/// Breaks the plugins of plugins/fault.h for as long as it lasts.
struct Fault {
  explicit Fault(const char* name) { setenv("FLOCKFIT_TEST_FAULT", name, 1); }
  ~Fault() { unsetenv("FLOCKFIT_TEST_FAULT"); }
};

host::Catalog test_catalog() {
  return host::Catalog({FLOCKFIT_TEST_PLUGINS});
}

host::Optimizer optimizer_named(const std::string& name, const host::OptionValues& options = {}) {
  return {{"mine", test_catalog().load(name), options}, {.box = {2, -1, 1}, .evaluations = 100}, Random(0, "test")};
}

host::Encoding first_abi_encoding() {
  return {test_catalog().resolve(Kind::encoding, "v1-encoding"), {.parameters = {{"gamma", 0, 1, 9, 2, 0, 10}}}};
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
  first_abi_encoding().decode(std::vector{4.0}, decoded, {});
  CHECK(decoded[0] == 4);

  const host::Problem problem(catalog.resolve(Kind::problem, "v1-problem"), 0, Random(0, "test"));
  problem.evaluate(std::vector{0.5, 1.0}, decoded);
  CHECK(decoded[0] == 3);
  CHECK(problem.has_gradient());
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
  CHECK_THROWS_WITH(first_abi_encoding().decode(std::vector{4.0}, decoded, {}),
                    mentions("v1-encoding") && mentions("NaN"));
}

TEST_CASE("options are checked against their declaration") {
  CHECK_THROWS_WITH(optimizer_named("v1-optimizer", {{"reach", 2.0}}), mentions("optimizer.mine.reach is 2"));
  CHECK_THROWS_WITH(optimizer_named("v1-optimizer", {{"raech", 0.1}}), mentions("'reach'"));
  CHECK_THROWS_WITH(optimizer_named("thrower", {{"throws", std::string("numbr")}}), mentions("'number'"));
}

TEST_CASE("a name is never a path, and a plugin serves as its own kind only") {
  CHECK_THROWS_AS(test_catalog().load("../test-plugins/v1-kernel"), InputError);
  CHECK_THROWS_WITH(test_catalog().resolve(Kind::optimizer, "v1-kernel"), mentions("no optimizer 'v1-kernel'"));
}
