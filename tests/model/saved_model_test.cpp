#include <limits>

#include "base/error.hpp"
#include "model/model.hpp"
#include "model/toy.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::model;

namespace {

Model toy_model(const std::string& kernel, std::size_t rows) {
  const data::Dataset dataset = toy::waves(rows, 3);
  const Design design = toy::design_for(dataset, kernel, {}, data::Scale::power);
  Candidate candidate = design.start();
  candidate.weights = {0.7, 1, 0};
  return assemble(dataset, design, candidate,
                  train(design, candidate, dataset.train, toy::plan(dataset, data::Method::kfold), 1));
}

Model reloaded(const std::string& text) {
  host::Catalog catalog;
  return parse_model(text, "saved.json", catalog);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

/// So that the checks behind the checksum are reached.
std::string unsigned_text(const Model& model) {
  return replaced(to_text(model), "\"checksum\"", "\"remark\"");
}

const Matrix new_rows = toy::waves(10, 2, 0, 7).train.x;

}  // namespace

TEST_CASE("a saved model predicts the same bits, and saves the same text") {
  const Model model = toy_model(GENERATE("rbf", "linear", "polynomial", "laplace", "pair"), 41);
  const Model loaded = reloaded(to_text(model));
  CHECK(loaded.regressor.predict(new_rows) == model.regressor.predict(new_rows));
  CHECK(loaded.intervals.half_width(0.9) == model.intervals.half_width(0.9));
  CHECK(to_text(loaded) == to_text(model));
  CHECK(loaded.schema.features.size() == 2);
}

TEST_CASE("long arrays and awkward names come back as they were") {
  Model model = toy_model("rbf", 10);
  model.schema.target = std::string(5000, '[') + R"(\"{\)";
  model.schema.features[0].name = std::string(5000, 'a');
  model.regressor.centres = Matrix::Random(GENERATE(24'576, 24'577, 24'578), 2);
  model.regressor.alpha = model.regressor.centres.col(1);
  model.targets.resize(0);
  const Model loaded = reloaded(to_text(model));
  CHECK((loaded.regressor.centres == model.regressor.centres && loaded.regressor.alpha == model.regressor.alpha));
  CHECK((loaded.schema.target == model.schema.target && loaded.schema.features[0].name == std::string(5000, 'a')));
}

TEST_CASE("a model with a damaged byte is refused, or predicts as before") {
  const Model model = toy_model("each", 10);
  const std::string text = to_text(model);
  Random random(1, "damage");
  std::size_t refused = 0;
  for (int attempt = 0; attempt < 400; ++attempt) {
    std::string damaged = text;
    damaged[random.below(text.size())] ^= static_cast<char>(1 << random.below(8));
    if (attempt % 10 == 0) damaged.resize(random.below(text.size()));
    try {
      const Vector predicted = reloaded(damaged).regressor.predict(new_rows);
      CHECK(predicted == model.regressor.predict(new_rows));
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > 380);
}

TEST_CASE("a model that contradicts itself is refused without a checksum too") {
  Model model = toy_model("each", 10);
  CHECK_NOTHROW(reloaded(unsigned_text(model)));
  SECTION("weights") {
    model.regressor.alpha.conservativeResize(9);
  }
  SECTION("a weight") {
    model.regressor.alpha[0] = std::numeric_limits<double>::infinity();
  }
  SECTION("scaling") {
    model.regressor.scaling.pop_back();
  }
  SECTION("widths") {
    model.regressor.values[0].pop_back();
  }
  SECTION("a width") {
    model.regressor.values[0][0] = -1;
  }
  SECTION("gamma") {
    model.regressor.gamma = 0;
  }
  SECTION("features") {
    model.schema.features[0].levels = {"a", "b"};
  }
  SECTION("extents") {
    model.extents.clear();
  }
  SECTION("intervals") {
    model.intervals.sizes.clear();
  }
  SECTION("growth") {
    model.intervals.growth.clear();
  }
  CHECK_THROWS_AS(reloaded(unsigned_text(model)), InputError);
}

TEST_CASE("a model file names plugins, never paths, and says what else is wrong with it") {
  const std::string text = unsigned_text(toy_model("rbf", 10));
  CHECK_THROWS_WITH(reloaded(replaced(text, R"("plugin": "rbf")", R"("plugin": "../plugins/rbf")")),
                    mentions("there is no kernel"));
  CHECK_THROWS_WITH(reloaded(replaced(text, R"("format_version": 1)", R"("format_version": 2)")),
                    mentions("later release"));
  CHECK_THROWS_WITH(reloaded(R"({"best": {}})"), mentions("saved.json is not a model"));
  CHECK_THROWS_WITH(reloaded(R"({"format_version": 1, "a": )" + std::string(500'000, '[') + std::string(500'000, ']') +
                             R"(, "b": 1, "c": 2, "d": 3})"),
                    mentions("nested"));
}

TEST_CASE("an interval takes the conformal rank") {
  Vector residuals = -Vector::LinSpaced(20, 1, 20);
  residuals[19] = std::numeric_limits<double>::quiet_NaN();
  const Intervals intervals = calibrate(residuals);
  CHECK(intervals.half_width(0.5) == 10);
  CHECK(intervals.half_width(0.9) == 18);
  CHECK(intervals.half_width(0.95) == 19);
  CHECK_THROWS_WITH(intervals.half_width(0.96), mentions("at most 0.95"));
  CHECK_THROWS_WITH(intervals.half_width(90), mentions("between 0 and 1"));
  CHECK_FALSE(calibrate({}).reach(0.5));
}

TEST_CASE("many residuals are condensed without narrowing an interval") {
  const Intervals intervals = calibrate(Vector::LinSpaced(10'007, 1, 10'007));
  CHECK(intervals.sizes.size() == 2000);
  for (const double level : {0.001, 0.5, 0.9, 0.9999}) {
    CHECK(intervals.half_width(level) >= std::ceil(10'008 * level));
    CHECK(intervals.half_width(level) <= 10'008 * (level + 0.0006));
  }
}

TEST_CASE("intervals widen with the step, and never narrow") {
  const Vector residuals = (Vector(6) << 1, -1, 5, 3, 3, -5).finished();
  const Intervals intervals = calibrate(residuals, {1, 1, 2, 2, 4, 4});
  CHECK(intervals.growth == std::vector<double>{0.25, 1, 1, 1});
  CHECK(intervals.half_width(0.8, 1) == 1.25);
  CHECK(intervals.half_width(0.8, 4) == 5);
  CHECK_FALSE(intervals.reach(0.8, 5));
  CHECK(calibrate(Vector::Zero(4), {1, 1, 2, 2}).half_width(0.5, 1) == 0);
}
