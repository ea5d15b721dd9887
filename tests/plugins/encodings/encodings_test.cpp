#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "base/random.hpp"
#include "host/catalog.hpp"
#include "host/encoding.hpp"
#include "host/kernel.hpp"
#include "support/catch.hpp"

namespace flockfit::host {
namespace {

using Numbers = std::vector<double>;
using Names = std::vector<std::string>;
using Features = std::set<std::size_t>;

Encoding make(const std::string& name, const EncodingTask& task, const OptionValues& options = {}) {
  return {Configured(name, Catalog().load(name), options), task};
}

Numbers uniform(std::size_t count, Random& random) {
  Numbers numbers(count);
  for (double& number : numbers) number = 2 * random.uniform() - 1;
  return numbers;
}

const std::vector<Parameter> mixed_parameters{{"gamma", FLOCKFIT_LOGARITHMIC, 1e-3, 1e5, 1},
                                              {"fixed", FLOCKFIT_LOGARITHMIC, 7, 7, 7},
                                              {"offset", FLOCKFIT_LOGARITHMIC, 0, 0.3, 0.1},
                                              {"degree", FLOCKFIT_WHOLE, 1, 4, 2}};

Numbers parameters_at(const Encoding& encoding, const Numbers& point) {
  Numbers values{1, 7, 0.1, 2};
  encoding.decode(point, values, {});
  return values;
}

TEST_CASE("log-parameter gives searched parameters a coordinate each, and its bounds are exact") {
  const Encoding encoding = make("log-parameter", {.parameters = mixed_parameters});
  CHECK(encoding.box().kinds == std::vector<int32_t>(3, FLOCKFIT_REAL));
  CHECK(parameters_at(encoding, {-1, -1, -1}) == Numbers{1e-3, 7, 0, 1});
  CHECK(parameters_at(encoding, {1, 1, 1}) == Numbers{1e5, 7, 0.3, 4});
  CHECK(parameters_at(encoding, {0, 0, 0})[0] == Approx(10));
  CHECK(parameters_at(encoding, {0, 0, 0})[2] == Approx(0.15));
  CHECK(parameters_at(encoding, {std::nextafter(1.0, 0.0), 0, 0})[0] <= 1e5);

  const Encoding linear = make("log-parameter", {.parameters = mixed_parameters}, {{"scale", std::string("linear")}});
  CHECK(parameters_at(linear, {0, 0, 0})[0] == Approx(50000.0005));
}

TEST_CASE("log-parameter gives every integer the same room") {
  const Encoding encoding = make("log-parameter", {.parameters = mixed_parameters});
  std::map<double, int> counts;
  for (int i = 0; i < 40; ++i) ++counts[parameters_at(encoding, {0, 0, (i + 0.5) / 20 - 1})[3]];
  CHECK(counts == std::map<double, int>{{1, 10}, {2, 10}, {3, 10}, {4, 10}});
  CHECK_THROWS_WITH(make("log-parameter", {.parameters = {{"degree", FLOCKFIT_WHOLE, 1.2, 1.8, 1.5}}}),
                    mentions("'degree' holds no whole number"));
}

TEST_CASE("log-parameter encodes what it decoded, and its gradient is the chain rule") {
  const Encoding encoding = make("log-parameter", {.parameters = mixed_parameters});
  Random random(1, "points");
  for (int trial = 0; trial < 50; ++trial) {
    const Numbers point = uniform(3, random);
    Numbers values = parameters_at(encoding, point);
    Numbers again(3);
    encoding.encode(values, {}, again);
    CHECK(again[0] == Approx(point[0]).margin(1e-12));
    CHECK(again[1] == Approx(point[1]).margin(1e-12));
    CHECK(parameters_at(encoding, again)[3] == values[3]);

    Numbers by_parameter{2, 1, 3, 1};
    Numbers slopes(3);
    encoding.pull_back(point, values, by_parameter, slopes);
    CHECK(slopes[0] == Approx(2 * values[0] * std::log(1e4)));
    CHECK(slopes[1] == Approx(3 * 0.15));
    CHECK(slopes[2] == 0);
  }
}

/// Features x0, x1 and so on, uniform from -1 to 1, and one width from 0.01 to 1000.
struct Table {
  Table(std::size_t row_count, std::size_t features) : rows(row_count), targets(row_count) {
    cells = uniform(rows * features, random);
    task.parameters = {{"sigma", FLOCKFIT_LOGARITHMIC | FLOCKFIT_WIDTH, 0.01, 1000, 10}};
    for (std::size_t f = 0; f < features; ++f) {
      task.feature_names.push_back("x" + std::to_string(f));
      task.column_features.push_back(f);
    }
    task.rows = rows_view(cells.data(), rows, features, rows);
    task.targets = targets;
  }

  double& at(std::size_t row, std::size_t column) { return cells[column * rows + row]; }

  void set_targets(const std::function<double(std::size_t row)>& target) {
    for (std::size_t row = 0; row < rows; ++row) targets[row] = target(row) + 0.1 * random.uniform();
  }

  struct Choice {
    Numbers sigma;
    Numbers weights;
  };

  [[nodiscard]] Choice decode(const Encoding& encoding, const Numbers& point, double sigma = 10) const {
    Choice choice{{sigma}, Numbers(task.feature_names.size(), 1.0)};
    encoding.decode(point, choice.sigma, choice.weights);
    return choice;
  }

  std::vector<Features> draw_starts(const OptionValues& options = {}) {
    const Encoding encoding = make("feature-weight", task, options);
    std::vector<Features> starts(100);
    for (Features& kept : starts) {
      Numbers point = uniform(encoding.box().dimensions(), random);
      encoding.propose_start(random, point);
      const Numbers weights = decode(encoding, point).weights;
      for (std::size_t f = 0; f < weights.size(); ++f) {
        if (weights[f] > 0) kept.insert(f);
      }
    }
    return starts;
  }

  Random random{2, "table"};
  std::size_t rows;
  Numbers cells;
  Numbers targets;
  EncodingTask task;
};

TEST_CASE("feature-weight keeps what is above the threshold, and never nothing") {
  const Table table(30, 4);
  const auto weights = [&](const OptionValues& options, const Numbers& point) {
    return table.decode(make("feature-weight", table.task, options), point).weights;
  };
  CHECK(weights({}, {0.5, 0, -1, 0.25}) == Numbers{1, 0, 0, 1});
  CHECK(weights({}, {-0.5, -0.1, -1, -0.2}) == Numbers{0, 1, 0, 0});
  CHECK(weights({{"threshold", 0.7}}, {0.5, 0, -1, 0.25}) == Numbers{1, 0, 0, 0});
  CHECK(weights({{"scale_features", true}}, {0.5, 0, -1, 0.25}) == Numbers{0.75, 0, 0, 0.625});
  CHECK(weights({{"max_features", std::int64_t{2}}}, {0.5, 0.1, 1, 0.25}) == Numbers{1, 0, 1, 0});
  CHECK(weights({{"keep", Names{"x1"}}}, {-1, -1, -1}) == Numbers{0, 1, 0, 0});
  CHECK(weights({{"keep", Names{"x1"}}, {"max_features", std::int64_t{2}}}, {0.2, 0.3, 0.1}) == Numbers{0, 1, 1, 0});
  CHECK(weights({{"keep", Names{"x1"}}, {"max_features", std::int64_t{1}}}, {}) == Numbers{0, 1, 0, 0});

  CHECK_THROWS_WITH(weights({{"keep", Names{"X3 "}}}, {}), mentions("Did you mean 'x3'?"));
  CHECK_THROWS_WITH(weights({{"keep", Names{"x0", "x1"}}, {"max_features", std::int64_t{1}}}, {}),
                    mentions("max_features is 1"));
}

TEST_CASE("a width follows the subset's size, within its range") {
  Table table(400, 100);
  const Encoding encoding = make("feature-weight", table.task);
  Numbers point(100, -1.0);
  std::fill_n(point.begin(), 4, 1);
  CHECK(table.decode(encoding, point).sigma[0] == Approx(2).epsilon(0.03));
  CHECK(table.decode(encoding, point, 0.01).sigma[0] == 0.01);
  CHECK(table.decode(encoding, point, 1000).sigma[0] == 1000);
  CHECK(table.decode(make("feature-weight", table.task, {{"adapt_width", false}}), point).sigma[0] == 10);

  Numbers by_sigma{1};
  Numbers by_coordinate(100);
  encoding.pull_back(point, table.decode(encoding, point, 3).sigma, by_sigma, by_coordinate);
  const double rise = table.decode(encoding, point, 3.001).sigma[0] - table.decode(encoding, point, 2.999).sigma[0];
  CHECK(by_sigma[0] == Approx(rise / 0.002));

  table.task.parameters[0].low = table.task.parameters[0].high = 10;
  CHECK(table.decode(make("feature-weight", table.task), point).sigma[0] == 10);
}

TEST_CASE("feature-weight encodes what it decoded") {
  Table table(30, 6);
  const OptionValues options{{"scale_features", GENERATE(false, true)},
                             {"keep", GENERATE(Names{}, Names{"x2"})},
                             {"max_features", std::int64_t{3}}};
  const Encoding encoding = make("feature-weight", table.task, options);
  for (int trial = 0; trial < 200; ++trial) {
    Numbers point = uniform(encoding.box().dimensions(), table.random);
    const Table::Choice decoded = table.decode(encoding, point, 3);
    Table::Choice undone = decoded;
    encoding.encode(undone.sigma, undone.weights, point);
    CHECK(undone.sigma[0] == Approx(3));
    const Numbers again = table.decode(encoding, point).weights;
    for (std::size_t f = 0; f < again.size(); ++f) CHECK(again[f] == Approx(decoded.weights[f]));
  }
}

TEST_CASE("informed starts see curves and products") {
  Table table(300, 100);
  table.set_targets([&](std::size_t i) {
    return std::cos(3 * table.at(i, 17)) + table.at(i, 40) + 2 * table.at(i, 8) * table.at(i, 93);
  });
  CHECK(std::ranges::count(table.draw_starts(), Features{8, 17, 40, 93}) > 0);
}

TEST_CASE("informed starts see what parts any two classes, products included") {
  Table table(400, 60);
  table.targets.assign(3 * table.rows, 0);
  for (std::size_t i = 0; i < table.rows; ++i) {
    const std::size_t label = table.at(i, 5) > 0.4 ? 0 : table.at(i, 20) * table.at(i, 41) > 0 ? 1 : 2;
    table.targets[label * table.rows + i] = 1;
  }
  table.task.targets = table.targets;
  table.task.target_columns = 3;
  CHECK(std::ranges::count(table.draw_starts(), Features{5, 20, 41}) > 0);
}

TEST_CASE("bands switches neighbours together, and leaves other features out of them") {
  const Table table(30, 7);
  const auto weights = [&](OptionValues options, const Numbers& point) {
    options["count"] = std::int64_t{3};
    const Encoding encoding = make("bands", table.task, options);
    REQUIRE(encoding.box().dimensions() == point.size());
    return table.decode(encoding, point).weights;
  };
  CHECK(weights({}, {0.5, -1, 0.2}) == Numbers{1, 1, 1, 0, 0, 1, 1});
  CHECK(weights({}, {-0.5, -0.1, -1}) == Numbers{0, 0, 0, 1, 1, 0, 0});
  CHECK(weights({{"max_bands", std::int64_t{1}}}, {0.5, -1, 0.7}) == Numbers{0, 0, 0, 0, 0, 1, 1});
  CHECK(weights({{"keep", Names{"x0"}}}, {-1, 1, -1}) == Numbers{1, 0, 0, 1, 1, 0, 0});
  CHECK(weights({{"alone", Names{"x0"}}}, {-1, -1, 1, 1}) == Numbers{1, 0, 0, 0, 0, 1, 1});
  CHECK_THROWS_WITH(weights({{"alone", Names{"X0"}}}, {}), mentions("Did you mean 'x0'?"));
}

TEST_CASE("informed starts pass over copies of a strong feature to reach a weak one") {
  Table table(200, 60);
  for (std::size_t i = 0; i < table.rows; ++i) {
    for (std::size_t copy = 1; copy < 40; ++copy) table.at(i, copy) = table.at(i, 0) + 0.01 * table.at(i, copy);
  }
  table.set_targets([&](std::size_t i) { return table.at(i, 0) + 0.1 * table.at(i, 55); });
  const auto is_right = [](const Features& kept) {
    return kept.size() == 2 && *kept.begin() < 40 && kept.contains(55);
  };
  CHECK(std::ranges::count_if(table.draw_starts(), is_right) >= 3);
}

TEST_CASE("starts are sparse, even where there is nothing to learn") {
  Table table(GENERATE(1, 3, 50), 200);
  std::fill_n(table.cells.begin(), table.rows, 4);
  for (const Features& kept : table.draw_starts({{"start", std::string(GENERATE("informed", "sparse"))}})) {
    CHECK(!kept.empty());
    CHECK(kept.size() <= 20);
  }
  CHECK(table.draw_starts({{"start", std::string("uniform")}}).front().size() > 60);
}

}  // namespace
}  // namespace flockfit::host
