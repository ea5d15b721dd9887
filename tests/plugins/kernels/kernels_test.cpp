#include <cmath>
#include <filesystem>
#include <flockfit/kernel.hpp>
#include <functional>
#include <map>

#include "base/installation.hpp"
#include "base/random.hpp"
#include "host/catalog.hpp"
#include "host/kernel.hpp"
#include "numerics/instruction_level.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace flockfit::host {
namespace {

using Numbers = std::vector<double>;
using Names = std::vector<std::string>;
using sdk::Row;

constexpr std::size_t columns = 3;

Numbers draw(std::size_t count, double low, double high, Random& random) {
  Numbers numbers(count);
  for (double& number : numbers) number = low + (high - low) * random.uniform();
  return numbers;
}

double distance(Row x, Row z, const Numbers& sigma, double power) {
  double sum = 0;
  for (std::size_t j = 0; j < x.size(); ++j) sum += std::pow(std::abs(x[j] - z[j]) / sigma[j % sigma.size()], power);
  return std::pow(sum, 1 / power);
}

double product(Row x, Row z) {
  return x[0] * z[0] + x[1] * z[1] + x[2] * z[2];
}

/// With `warp`, eight slopes follow the widths. Then come the projections.
double adaptive(const Numbers* p, Row x, Row z, bool warp, std::size_t projections) {
  const Numbers knots{-1e9, -1.15, -0.67, -0.32, 0, 0.32, 0.67, 1.15, 1e9};
  double squared = 0;
  double absolute = 0;
  for (std::size_t j = 0; j < columns; ++j) {
    double difference = warp ? 0 : x[j] - z[j];
    for (std::size_t k = 0; warp && k < 8; ++k) {
      difference += p[3 + k][j] * (std::clamp(x[j], knots[k], knots[k + 1]) - std::clamp(z[j], knots[k], knots[k + 1]));
    }
    squared += std::pow(difference / p[0][j], 2);
    absolute += std::abs(difference) / p[2][j];
  }
  for (std::size_t k = 0; k < projections; ++k) {
    const Row coefficients{p[(warp ? 11 : 3) + k].data(), columns, 1};
    squared += std::pow(product(coefficients, x) - product(coefficients, z), 2) / columns;
  }
  const double s = std::sqrt(5 * squared);
  return (1 + s + s * s / 3) * std::exp(-s) + p[1][0] * std::exp(-absolute);
}

/// Each kernel as its textbook writes it.
double textbook(const std::string& label, const Numbers* p, Row x, Row z) {
  if (label == "adaptive") return adaptive(p, x, z, false, 0);
  if (label == "projected") return adaptive(p, x, z, false, 2);
  if (label == "warped") return adaptive(p, x, z, true, 1);
  if (label == "linear") return product(x, z);
  if (label == "delta") return distance(x, z, {1}, 1) == 0 ? 1 : 0;
  if (label == "polynomial") return std::pow(product(x, z) + p[0][0], p[1][0]);
  if (label == "mixed") return p[0][0] * textbook("rbf", p + 1, x, z) + p[2][0] * textbook("polynomial", p + 3, x, z);
  if (label == "radial") return p[0][0] * textbook("rbf", p + 1, x, z) + p[2][0] * textbook("matern", p + 3, x, z);
  if (label == "finite") return p[0][0] * product(x, z) + p[1][0] * textbook("polynomial", p + 2, x, z);
  if (label == "nested") return p[0][0] * textbook("laplace", p + 1, x, z) + p[2][0] * textbook("mixed", p + 3, x, z);
  if (label.starts_with("laplace")) return std::exp(-distance(x, z, p[0], 1));
  const double d = distance(x, z, p[0], 2);
  if (label.starts_with("rbf")) return std::exp(-d * d / 2);
  if (label.starts_with("rough")) return std::exp(-d);
  if (label.starts_with("matern")) return (1 + std::sqrt(3) * d) * std::exp(-std::sqrt(3) * d);
  return (1 + std::sqrt(5) * d + 5 * d * d / 3) * std::exp(-std::sqrt(5) * d);
}

const Names labels{"rbf",        "rbf-each", "laplace",     "laplace-each", "matern",     "matern-each", "rough",
                   "rough-each", "smooth",   "smooth-each", "linear",       "polynomial", "mixed",       "radial",
                   "finite",     "nested",   "delta",       "adaptive",     "projected",  "warped"};

void define_labels(Catalog& catalog) {
  for (const std::string name : {"rbf", "laplace", "matern"}) {
    catalog.define(PluginKind::kernel, name + "-each", name, {{"per_feature", true}});
  }
  for (const auto& [name, smoothness] : std::map<std::string, double>{{"rough", 0.5}, {"smooth", 2.5}}) {
    catalog.define(PluginKind::kernel, name, "matern", {{"smoothness", smoothness}});
    catalog.define(PluginKind::kernel, name + "-each", "matern", {{"smoothness", smoothness}, {"per_feature", true}});
  }
  catalog.define(PluginKind::kernel, "projected", "adaptive", {{"projections", std::int64_t{2}}});
  catalog.define(PluginKind::kernel, "warped", "adaptive", {{"warp", true}, {"projections", std::int64_t{1}}});
  catalog.define(PluginKind::kernel, "radial", "mixed", {{"parts", Names{"rbf", "matern"}}});
  catalog.define(PluginKind::kernel, "finite", "mixed", {{"parts", Names{"linear", "polynomial"}}});
  catalog.define(PluginKind::kernel, "nested", "mixed", {{"parts", Names{"laplace-each", "mixed"}}});
}

/// A kernel with random values, and two blocks that share some rows and end inside a vector.
struct Example {
  Example(const Catalog& catalog, const std::string& name) : label(name), kernel(catalog, name, {columns, 1}) {
    for (const Parameter& parameter : kernel.parameters()) {
      values.push_back(parameter.has(FLOCKFIT_WHOLE)
                           ? Numbers{3}
                           : draw(parameter.has(FLOCKFIT_PER_FEATURE) ? columns : 1, 0.5, 2, random));
    }
    for (const Numbers& value : values) pointers.push_back(value.data());
  }

  [[nodiscard]] Numbers tile() const {
    Numbers entries(stride * b.count, -7);
    kernel.fill(pointers.data(), a, b, entries.data(), stride);
    return entries;
  }

  /// The largest difference between entry(i, j) and the textbook.
  [[nodiscard]] double error(const std::function<double(std::size_t, std::size_t)>& entry) const {
    double worst = 0;
    for (std::size_t j = 0; j < b.count; ++j) {
      for (std::size_t i = 0; i < a.count; ++i) {
        const double expected = textbook(label, values.data(), a[i], b[j]);
        const double difference = std::abs(entry(i, j) - expected) / (1 + std::abs(expected));
        if (!(difference <= worst)) worst = std::isnan(difference) ? INFINITY : difference;
      }
    }
    return worst;
  }

  static constexpr std::size_t stride = 23;
  std::string label;
  Kernel kernel;
  Random random{1, "kernels"};
  Numbers cells = draw(110 * columns, -2, 2, random);
  sdk::Rows a{rows_view(cells.data(), 21, columns, 110)};
  sdk::Rows b{rows_view(cells.data() + 7, 103, columns, 110)};
  std::vector<Numbers> values;
  std::vector<const double*> pointers;
};

/// Runs `test` for each label, with the code for each instruction level that this processor has.
void for_each_example(const std::function<void(Example&)>& test) {
  for (const std::string level : {".", "x86-64-v3", "x86-64-v4"}) {
    const std::string best = numerics::instruction_level();
    if (level != "." && (!best.starts_with("x86-64-") || level > best)) continue;
    const testing::Scratch scratch;
    std::filesystem::copy(library_folder() / "plugins" / level, scratch.folder());
    Catalog catalog({scratch.folder()});
    define_labels(catalog);
    for (const std::string& label : labels) {
      CAPTURE(level, label);
      Example example(catalog, label);
      test(example);
    }
  }
}

TEST_CASE("kernels equal their formulas, and write nothing outside the tile") {
  for_each_example([](Example& e) {
    const Numbers tile = e.tile();
    CHECK(e.error([&](std::size_t i, std::size_t j) { return tile[j * e.stride + i]; }) < 1e-13);
    CHECK(std::ranges::count(tile, -7) == std::ptrdiff_t((e.stride - e.a.count) * e.b.count));

    double alone = 0;
    e.kernel.fill(e.pointers.data(), e.a.slice(2, 1), e.b.slice(5, 1), &alone, 1);
    CHECK(alone == tile[5 * e.stride + 2]);
  });
}

TEST_CASE("kernel gradients equal finite differences") {
  for_each_example([](Example& e) {
    const Numbers weights = draw(e.stride * e.b.count, -1, 1, e.random);
    std::vector<Numbers> sums;
    std::vector<double*> pointers;
    pointers.reserve(e.values.size());
    for (const Numbers& value : e.values) pointers.push_back(sums.emplace_back(value.size(), 1).data());
    REQUIRE(e.kernel.has_gradient());
    e.kernel.contract(e.pointers.data(), e.a, e.b, weights.data(), e.stride, pointers.data());

    for (std::size_t k = 0; k < e.values.size(); ++k) {
      for (std::size_t j = 0; j < e.values[k].size() && !e.kernel.parameters()[k].has(FLOCKFIT_WHOLE); ++j) {
        e.values[k][j] += 1e-5;
        const Numbers above = e.tile();
        e.values[k][j] -= 2e-5;
        const Numbers below = e.tile();
        e.values[k][j] += 1e-5;
        double slope = 0;
        for (std::size_t i = 0; i < weights.size(); ++i) slope += weights[i] * (above[i] - below[i]) / 2e-5;
        CHECK(sums[k][j] - 1 == Approx(slope).epsilon(1e-6).margin(1e-6));
      }
    }
  });
}

TEST_CASE("distances and feature maps give the same kernels, where they apply") {
  for_each_example([](Example& e) {
    CHECK(e.kernel.has_distances() ==
          (std::ranges::count(Names{"rbf", "matern", "rough", "smooth", "radial"}, e.label) > 0));
    CHECK(e.kernel.has_feature_map() == (std::ranges::count(Names{"linear", "polynomial", "finite"}, e.label) > 0));
    if (e.kernel.has_distances()) {
      Numbers entries(e.a.count * e.b.count);
      for (std::size_t k = 0; k < entries.size(); ++k) {
        entries[k] = std::pow(distance(e.a[k % e.a.count], e.b[k / e.a.count], {1}, 2), 2);
      }
      e.kernel.fill_from_distances(e.pointers.data(), entries.data(), entries.size(), entries.data());
      CHECK(e.error([&](std::size_t i, std::size_t j) { return entries[j * e.a.count + i]; }) < 1e-13);
    }
    if (e.kernel.has_feature_map()) {
      const std::size_t size = e.kernel.mapped_dimensions(e.pointers.data(), columns);
      Numbers left(size * e.a.count);
      Numbers right(size * e.b.count);
      e.kernel.map(e.pointers.data(), e.a, left.data(), e.a.count);
      e.kernel.map(e.pointers.data(), e.b, right.data(), e.b.count);
      CHECK(e.error([&](std::size_t i, std::size_t j) {
        double sum = 0;
        for (std::size_t k = 0; k < size; ++k) sum += left[k * e.a.count + i] * right[k * e.b.count + j];
        return sum;
      }) < 1e-12);
    }
  });
}

TEST_CASE("the exponential is right to the last bits, vanishes far away and passes NaN on") {
  for_each_example([](Example& e) {
    if (e.label != "rbf" && e.label != "matern") return;
    e.values[0][0] = 1;
    Numbers squares = draw(5000, 0, 1400, e.random);
    squares.insert(squares.begin(), {0, 1e6, INFINITY, NAN});
    Numbers entries(squares.size());
    e.kernel.fill_from_distances(e.pointers.data(), squares.data(), squares.size(), entries.data());
    CHECK(Numbers(entries.begin(), entries.begin() + 3) == Numbers{1, 0, 0});
    CHECK(std::isnan(entries[3]));
    double worst = 0;
    for (std::size_t k = 4; e.label == "rbf" && k < squares.size(); ++k) {
      worst = std::max(worst, std::abs(entries[k] / std::exp(-squares[k] / 2) - 1));
    }
    CHECK(worst < 5e-16);
  });
}

TEST_CASE("rbf gives its width as other tools spell it") {
  const double sigma = 2;
  const double* const value = &sigma;
  const std::string formula = Kernel(Catalog(), "rbf", {}).formula(&value, 1);
  CHECK_THAT(formula, mentions("LS-SVMlab: sig2 = 4.0") && mentions("sig2 = 8.0") && mentions("g = 0.125"));
}

TEST_CASE("default ranges follow the data, and a mixed kernel names its parts' parameters") {
  const Catalog catalog;
  CHECK(Kernel(catalog, "rbf", {4, 100}).parameters()[0].start == 200);
  CHECK(Kernel(catalog, "laplace", {4, 100}).parameters()[0].start == 400);
  const Kernel mixed(catalog, "mixed", {4, 1});
  Names names;
  for (const Parameter& parameter : mixed.parameters()) names.push_back(parameter.name);
  CHECK(names == Names{"rbf.weight", "rbf.sigma", "polynomial.weight", "polynomial.offset", "polynomial.degree"});
  CHECK(mixed.parameters()[0].is_fixed());
  CHECK(mixed.parameters()[2].start == 1.0 / 640);
}

TEST_CASE("wrong kernel options are explained") {
  Catalog catalog;
  catalog.define(PluginKind::kernel, "odd", "matern", {{"smoothness", 1.0}});
  catalog.define(PluginKind::kernel, "twice", "mixed", {{"parts", Names{"rbf", "rbf"}}});
  catalog.define(PluginKind::kernel, "typo", "mixed", {{"parts", Names{"rbf", "laplce"}}});
  CHECK_THROWS_WITH(Kernel(catalog, "odd", {}), mentions("0.5, 1.5 or 2.5"));
  CHECK_THROWS_WITH(Kernel(catalog, "twice", {}), mentions("label"));
  CHECK_THROWS_WITH(Kernel(catalog, "typo", {}), mentions("laplace"));
}

}  // namespace
}  // namespace flockfit::host
