#include <algorithm>
#include <atomic>
#include <cmath>
#include <flockfit/library.hpp>
#include <future>
#include <random>
#include <thread>

#include "support/catch.hpp"

using namespace flockfit;

namespace {

struct Table {
  explicit Table(std::size_t rows, unsigned seed = 0) {
    std::mt19937 random(seed);
    const auto draw = [&] { return static_cast<double>(random()) / 0x1p32; };
    for (std::size_t row = 0; row < rows; ++row) {
      for (int j = 0; j < 3; ++j) x.push_back(draw());
      y.push_back(std::sin(4 * x[3 * row]) + x[3 * row + 2] + 0.1 * (draw() - 0.5));
    }
  }

  std::vector<double> x;
  std::vector<double> y;
};

/// Stops its own fit after so many evaluations.
struct Stopper : Progress {
  void advance(std::size_t evaluations, double /*best*/) override {
    if ((done += evaluations) >= 50) source.request_stop();
  }

  std::stop_source source;
  std::atomic<std::size_t> done = 0;
};

void bowl(std::span<const double> x, std::span<double> values) {
  values[0] = (x[0] - 0.3) * (x[0] - 0.3) + (x[1] + 0.5) * (x[1] + 0.5);
}

}  // namespace

TEST_CASE("a fit predicts new rows, and its spec and its saved model repeat it") {
  const Table train(120);
  const Table test(50, 1);
  const FitResult result = fit({train.x, train.y, {"a", "b", "c"}});
  const std::vector<double> predicted = result.model.predict(test.x);
  for (std::size_t row = 0; row < test.y.size(); ++row) CHECK(std::abs(predicted[row] - test.y[row]) < 0.15);
  CHECK(result.importance.at("b") < 0.01);
  CHECK(result.validation_r2 > 0.98);
  const Prediction bounded = result.model.predict_in_full({test.x}, 0.9);
  CHECK(bounded.values == predicted);
  CHECK((bounded.upper[0] - bounded.lower[0] > 0.05 && bounded.upper[0] - bounded.lower[0] < 0.2));
  CHECK(!result.members.empty());
  CHECK(Model::from_json(result.model.to_json()).predict(test.x) == predicted);
  CHECK(fit({train.x, train.y, {"a", "b", "c"}}, result.spec, {.threads = 3}).model.predict(test.x) == predicted);
}

TEST_CASE("a selection keeps the features that matter, and the model takes all columns or those alone") {
  const Table train(100);
  const FitResult result =
      fit({train.x, train.y}, {.validation = {.outer_folds = 2},
                               .search = {.encodings = {"feature-weight"}, .objectives = {"mse", "feature-count"}}});
  CHECK(result.front.front().model.features() == std::vector<std::string>{"x1"});
  CHECK(result.outer_error < 0.1);
  CHECK(result.model.features() == std::vector<std::string>{"x1", "x3"});
  const std::vector<double> predicted = result.model.predict(std::vector{0.25, 9.0, 0.5});
  CHECK(std::abs(predicted[0] - std::sin(1) - 0.5) < 0.1);
  CHECK(result.model.predict_in_full({std::vector{0.5, 0.25}, {"x3", "x1"}}).values == predicted);
}

TEST_CASE("classes are learned from a category, whose levels new rows may list in any order") {
  Table table(80);
  std::vector<std::string> labels;
  for (std::size_t row = 0; row < 80; ++row) {
    table.x[3 * row + 1] = std::floor(2 * table.x[3 * row + 1]);
    labels.emplace_back(table.x[3 * row + 1] == 0 ? "soft" : "hard");
  }
  const FitResult result = fit({.x = table.x, .levels = {{"x2", {"tin", "steel"}}}, .labels = labels});
  CHECK(result.validation_error == 0);
  REQUIRE(result.model.classes() == std::vector<std::string>{"hard", "soft"});
  const std::vector<double> rows{0.5, 0, 0.5, 0.5, 2, 0.5, 0.5, 1, 0.5};
  const Prediction got = result.model.predict_in_full({.x = rows, .levels = {{"x2", {"steel", "gold", "tin"}}}}, 0.8);
  CHECK((got.classes[0] == 0 && got.classes[1] == 1));
  CHECK((got.probabilities[0] > 0.9 && got.probabilities[3] > 0.9));
  CHECK(got.sets[1] == std::vector<std::size_t>{1});
  CHECK(got.warnings.at(0).find("gold") != std::string::npos);
  CHECK_THROWS_AS(result.model.predict_in_full({.x = rows, .levels = {{"x2", {"steel"}}}}), std::invalid_argument);
}

TEST_CASE("rows of little weight hardly move the model") {
  Table table(100);
  const double first = table.y[0];
  std::vector<double> weights(100, 1);
  for (std::size_t row = 0; row < 100; row += 2) {
    table.y[row] += 5;
    weights[row] = 1e-5;
  }
  const FitResult result = fit({.x = table.x, .y = table.y, .weights = weights}, {.search = {.kernel = {"rbf"}}});
  CHECK(std::abs(result.model.predict(table.x)[0] - first) < 0.3);
}

TEST_CASE("groups may be named by 64-bit identifiers") {
  const Table table(40);
  const auto model_of = [&](std::size_t first) {
    std::vector<std::size_t> groups(40);
    for (std::size_t row = 0; row < groups.size(); ++row) groups[row] = first + row % 10;
    const FitSpec spec{.search = {.kernel = {"rbf"}, .limits = {.evaluations = 40}}};
    return fit({.x = table.x, .y = table.y, .groups = groups}, spec).model;
  };
  CHECK(model_of(std::size_t{1} << 62).predict(table.x) == model_of(0).predict(table.x));
}

TEST_CASE("predict refuses a model with a category, and names the call that takes its levels") {
  Table table(40);
  for (std::size_t row = 0; row < 40; ++row) table.x[3 * row + 2] = std::floor(2 * table.x[3 * row + 2]);
  const FitSpec spec{.search = {.kernel = {"rbf"}, .limits = {.evaluations = 40}}};
  const Model model = fit({.x = table.x, .y = table.y, .levels = {{"x3", {"tin", "steel"}}}}, spec).model;
  CHECK_THROWS_WITH(model.predict(table.x),
                    "the feature 'x3' is a category; call predict_in_full, and give its levels");
}

TEST_CASE("copies of rows do not pass for skill") {
  Table table(60);
  std::ranges::shuffle(table.y, std::mt19937(0));
  const Table once = table;
  table.x.insert(table.x.end(), once.x.begin(), once.x.end());
  table.y.insert(table.y.end(), once.y.begin(), once.y.end());
  CHECK(fit({table.x, table.y}).validation_r2 < 0.2);
}

TEST_CASE("two fits run at once, and stopping one disturbs neither the other nor a later one") {
  const Table table(100);
  const FitSpec spec{.search = {.optimizer = "pso", .limits = {.evaluations = 400}}};
  Stopper stopper;
  auto stopped = std::async(std::launch::async, [&] {
    return fit({table.x, table.y}, spec, {.threads = 2, .stop = stopper.source.get_token(), .progress = &stopper});
  });
  const FitResult beside = fit({table.x, table.y}, spec, {.threads = 3});
  const FitResult cut = stopped.get();
  CHECK(cut.stopped_by == Stop::interrupted);
  CHECK(cut.evaluations < 400);
  CHECK(cut.model.predict(table.x).size() == 100);
  CHECK(beside.evaluations == 400);
  CHECK(beside.model.to_json() == fit({table.x, table.y}, spec, {.threads = 1}).model.to_json());
}

TEST_CASE("a fit that is stopped while it trains says so") {
  struct StopAtTraining : Stopper {
    void advance(std::size_t /*evaluations*/, double /*best*/) override {}
    void announce(const std::string& activity) override {
      if (activity.starts_with("Training")) source.request_stop();
    }
  } stopper;
  const Table table(60);
  CHECK(fit({table.x, table.y}, {}, {.stop = stopper.source.get_token(), .progress = &stopper}).stopped_by ==
        Stop::interrupted);
}

TEST_CASE("wrong input is an invalid argument that names its cause") {
  Table table(20);
  const auto message = [](const auto& call) {
    try {
      static_cast<void>(call());
    } catch (const std::invalid_argument& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  const auto npos = std::string::npos;
  CHECK(message([&] { return fit({std::span(table.x).first(59), table.y}); }).find("59") != npos);
  CHECK(message([&] { return fit({table.x, table.y}, {.search = {.kernel = {"rfb"}}}); }).find("'rbf'") != npos);
  CHECK(message([&] { return fit({table.x, table.y, {"a", "a", "b"}}); }).find("'a'") != npos);
  CHECK(message([&] { return minimize({bowl}, sdk::Box(2, 1, -1)); }).find("coordinate 1") != npos);
  CHECK(message([&] { return Model::from_json("{}"); }).find("not a model") != npos);
  CHECK(message([&] { return fit({.x = table.x, .y = table.y, .weights = table.x}); }).find("60 weights") != npos);
  table.y[3] = std::nan("");
  CHECK(message([&] { return fit({table.x, table.y}); }).find("NaN") != npos);
}

TEST_CASE("minimize finds a minimum on the caller's thread, and passes an exception on as itself") {
  const std::thread::id caller = std::this_thread::get_id();
  bool elsewhere = false;
  const auto watched = [&](std::span<const double> x, std::span<double> values) {
    elsewhere = elsewhere || std::this_thread::get_id() != caller;
    bowl(x, values);
  };
  const MinimizeResult result = minimize({watched}, sdk::Box(2, -1, 1), {}, {.threads = 4});
  REQUIRE(result.front.size() == 1);
  CHECK(result.front[0].values[0] < 1e-8);
  CHECK_FALSE(elsewhere);
  CHECK(minimize({bowl, 1, true}, sdk::Box(2, -1, 1), {}, {.threads = 4}).front[0].x == result.front[0].x);
  CHECK_THROWS_AS(minimize({[](auto, auto) { throw std::out_of_range("mine"); }}, sdk::Box(2, -1, 1)),
                  std::out_of_range);
}

TEST_CASE("minimize gives the front of several objectives") {
  const auto both = [](std::span<const double> x, std::span<double> values) {
    values[0] = x[0] * x[0];
    values[1] = (x[0] - 2) * (x[0] - 2);
  };
  const MinimizeResult result = minimize({both, 2}, sdk::Box(1, -5, 5));
  REQUIRE(result.front.size() > 20);
  for (const ScoredPoint& point : result.front) CHECK((point.x[0] > -0.1 && point.x[0] < 2.1));
}
