#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "model/file/model_file.hpp"
#include "model/model.hpp"
#include "model/predictor.hpp"
#include "model/toy.hpp"
#include "model/training.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::model;

namespace {

Model toy_model(const std::string& kernel, std::size_t rows, Scale scale = Scale::power) {
  const data::Dataset dataset = toy::waves(rows, 3);
  const Design design = toy::design_for(dataset, kernel, {}, scale);
  Candidate candidate = design.start();
  candidate.weights = {0.7, 1, 0};
  const Trained trained =
      train(design, candidate, dataset.train, toy::plan(dataset, ValidationMethod::kfold), data::positions(0, rows), 1);
  Model model = assemble(dataset, design, candidate, {trained.term});
  model.intervals = calibrate(trained.held_out.residuals);
  return model;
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
  std::string text = to_text(model);
  const std::size_t first = text.find("\"checksum\"");
  return text.erase(first, text.find('\n', first) - first);
}

const Matrix new_rows = toy::waves(10, 2, 0, 7).train.x;

}  // namespace

TEST_CASE("a saved model predicts the same bits, and saves the same text") {
  const Model model = toy_model(GENERATE("rbf", "linear", "polynomial", "laplace", "pair"), 41);
  const Model loaded = reloaded(to_text(model));
  CHECK(loaded.predict(new_rows) == model.predict(new_rows));
  CHECK(loaded.intervals.half_width(0.9) == model.intervals.half_width(0.9));
  CHECK(to_text(loaded) == to_text(model));
  CHECK(loaded.schema.features.size() == 2);
}

TEST_CASE("a model is the weighted sum of its terms, also after saving") {
  Model model = toy_model("pair", 41);
  const Model other = toy_model("linear", 41, Scale::minmax);
  const Matrix expected = 0.25 * model.predict(new_rows) - 2 * other.predict(new_rows);
  model.terms.push_back(other.terms[0]);
  model.terms[0].weight = 0.25;
  model.terms[1].weight = -2;
  CHECK(model.predict(new_rows).isApprox(expected, 1e-14));
  CHECK(reloaded(to_text(model)).predict(new_rows) == model.predict(new_rows));
}

TEST_CASE("terms share their scaled rows only if their input maps are the same") {
  std::vector<Term> terms(5, toy_model("rbf", 41).terms[0]);
  terms[1].inputs.columns[1].centre += 1;
  terms[2].inputs.recombination = {.fills = {0, 0}, .subtractions = {{1, 0}}};
  terms[3].inputs.recombination = {.fills = {0, 0}, .subtractions = {{0, 1}}};
  terms[4].alpha *= 2;
  Matrix expected = Matrix::Zero(new_rows.rows(), 1);
  for (const Term& term : terms) expected += term.predict(new_rows);
  for (const std::size_t calls : {1, 100'000}) CHECK(Predictor(terms, calls)(new_rows) == expected);
}

TEST_CASE("a term has an output for each column of alpha") {
  Term term = toy_model(GENERATE("rbf", "linear"), 41).terms[0];
  const Matrix single = term.predict(new_rows);
  const Eigen::RowVectorXd factors = Eigen::RowVectorXd::LinSpaced(GENERATE(2, 7), 1, -2);
  term.alpha = Matrix(term.alpha * factors);
  term.bias = Vector(term.bias[0] * factors.transpose());
  CHECK(term.predict(new_rows).isApprox(single * factors, 1e-14));
  CHECK(term.predict(new_rows.topRows(1)) == term.predict(new_rows).topRows(1));
}

TEST_CASE("every key and kind that a later release might add is refused by name") {
  const std::string text = unsigned_text(toy_model("rbf", 10));
  const auto with_inserted = [&](std::size_t at, const char* words) { return std::string(text).insert(at, words); };
  std::size_t objects = 0;
  for (std::size_t at = text.find("{\n"); at != std::string::npos; at = text.find("{\n", at + 1), ++objects) {
    // A kernel's options and parameters are checked against its plugin.
    CHECK_THROWS_AS(reloaded(with_inserted(at + 1, R"("novel": 1,)")), InputError);
  }
  CHECK(objects > 12);
  CHECK_THROWS_WITH(reloaded(replaced(text, R"("weight")", R"("mask": [1], "weight")")),
                    mentions("later release: 'terms' has the key 'mask'"));
  for (const std::string tag : {R"("kind": ")", R"("type": ")"}) {
    for (std::size_t at = text.find(tag); at != std::string::npos; at = text.find(tag, at + 1)) {
      CHECK_THROWS_WITH(reloaded(with_inserted(at + tag.size(), "novel-")),
                        mentions("later release") && mentions("novel-"));
    }
  }
}

TEST_CASE("long arrays and awkward names come back as they were") {
  Model model = toy_model("rbf", 10);
  model.schema.target = std::string(5000, '[') + R"(\"{\)";
  model.schema.features[0].name = std::string(5000, 'a');
  model.terms[0].centres = Matrix::Random(GENERATE(98'304, 98'305, 98'306), 2);
  model.terms[0].alpha = model.terms[0].centres.col(1);
  model.targets.resize(0, 1);
  const Model loaded = reloaded(to_text(model));
  CHECK((loaded.terms[0].centres == model.terms[0].centres && loaded.terms[0].alpha == model.terms[0].alpha));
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
      const Vector predicted = reloaded(damaged).predict(new_rows);
      CHECK(predicted == model.predict(new_rows));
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
    model.terms[0].alpha.conservativeResize(9, 1);
  }
  SECTION("terms") {
    model.terms.clear();
  }
  SECTION("outputs") {
    model.terms[0].alpha = Matrix::Ones(10, 2);
    model.terms[0].bias = Vector::Ones(2);
  }
  SECTION("a weight") {
    model.terms[0].alpha(0, 0) = std::numeric_limits<double>::infinity();
  }
  SECTION("scaling") {
    model.terms[0].inputs.columns.pop_back();
  }
  SECTION("widths") {
    model.terms[0].values[0].pop_back();
  }
  SECTION("a width") {
    model.terms[0].values[0][0] = -1;
  }
  SECTION("gamma") {
    model.terms[0].gamma = 0;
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
  CHECK_THROWS_WITH(reloaded(replaced(text, R"("format_version": 2)", R"("format_version": 3)")),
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

TEST_CASE("errors that rise and fall together count as one") {
  // Nineteen groups of five, whose errors are 1 to 19.
  Vector residuals(95);
  Indices groups(95);
  Indices mixed(95);
  for (std::size_t row = 0; row < 95; ++row) {
    groups[row] = row % 19;
    mixed[row] = std::min(groups[row], 18 - groups[row]);
    residuals[row] = static_cast<double>(groups[row] + 1);
  }
  CHECK(calibrate(residuals).half_width(0.81) == 16);
  CHECK(calibrate(residuals, {}, groups).half_width(0.81) == calibrate(residuals.head(19)).half_width(0.81));
  CHECK(calibrate(residuals, {}, groups).half_width(0.81) == 17);
  // These clusters each have as many small errors as large ones.
  CHECK(calibrate(residuals, {}, mixed).half_width(0.81) == 16);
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

TEST_CASE("power scaling rises, is exact in the training range, and is limited outside it") {
  Random random(GENERATE(1, 2, 3), "skewed");
  const double skew = GENERATE(1.0, -1.0);
  Matrix column(100, 1);
  for (double& value : column.col(0)) value = 500 + skew * std::exp(6 * random.uniform());
  const data::ColumnScaling rule = data::learn_scaling(Scale::power, column)[0];
  const data::ColumnScaling exact{rule.fill, rule.power, rule.centre, rule.spread};
  REQUIRE(std::abs(rule.power - 1) > 1);
  for (const double value : column.col(0)) CHECK(rule(value) == exact(value));
  double previous = -std::numeric_limits<double>::infinity();
  for (const double place : Vector::LinSpaced(401, -20, 20)) {
    const double value = rule(std::lerp(rule.low, rule.high, place));
    const double scaled_place = (value - rule(rule.low)) / (rule(rule.high) - rule(rule.low));
    CHECK(std::abs(scaled_place - 0.5) <= std::max(std::abs(place - 0.5), 0.5) + 0.5 + 1e-6);
    CHECK(value >= previous - 1e-9);
    previous = value;
  }
}

TEST_CASE("a parameter space has a block for each parameter") {
  const data::Dataset dataset = toy::waves(20, 3);
  const Ranges ranges{{"each.sigma[x1]", {2, 2}}};
  const ParameterSpace space = make_design(toy::catalog(), "pair", dataset, Scale::standard, {}, ranges).parameters;
  CHECK(space[space.ridge().first].name == "gamma");
  REQUIRE(space.kernel_blocks().size() == 4);
  const ParameterBlock& widths = space.kernel_blocks()[1];
  CHECK((widths.name == "each.sigma" && widths.per_feature && widths.size == 3));
  CHECK(space[widths.first + 1].is_fixed());
  CHECK(&space.block_of(widths.first + 2) == &widths);
  CHECK_FALSE(space.block_of(widths.first + 3).per_feature);
  CHECK(space.searched() == 5);

  const host::Parameter width{.name = "a[b]", .flags = FLOCKFIT_PER_FEATURE, .low = 1, .high = 2};
  const ParameterSpace twice({.name = "gamma", .low = 1, .high = 2}, std::vector{width, width}, dataset.schema.features,
                             {});
  CHECK(twice.searched() == 7);
  CHECK(twice.degrees_of_freedom() == 4);
}
