#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/effects/importance.hpp"
#include "model/effects/local_effects.hpp"
#include "model/toy.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::model;

namespace {

Model fitted_to(const data::Dataset& dataset, double gamma = 1e5, double sigma = 3) {
  const Design design = toy::design_for(dataset, "rbf");
  const Candidate candidate = toy::with_parameters(design, {gamma, sigma});
  return assemble(dataset, design, candidate, {train_exactly(design, candidate, dataset.train)});
}

Probe probe_of(const Model& model, const data::Dataset& dataset) {
  return {model, dataset, data::positions(0, dataset.schema.features.size()), 1};
}

Matrix uniform_rows(Eigen::Index rows, Eigen::Index columns) {
  Random random(3, "effects");
  return Matrix::NullaryExpr(rows, columns, [&] { return random.uniform(); });
}

}  // namespace

TEST_CASE("importance is that of every term") {
  const Matrix x = uniform_rows(300, 3);
  const data::Dataset dataset = toy::dataset_of(x, x.col(0));
  Model model = fitted_to(dataset);
  model.terms.push_back(fitted_to(toy::dataset_of(x, x.col(1))).terms.front());
  model.terms[1].weight = 0.5;
  const std::vector<double> shares = importance(probe_of(model, dataset));
  CHECK(std::abs(shares[0] - 0.8) < 0.05);
  CHECK(std::abs(shares[1] - 0.2) < 0.05);
}

TEST_CASE("columns whose large slopes cancel in every real row get no importance") {
  Matrix x = uniform_rows(200, 4);
  x.col(3) = x.col(1) + x.col(2) + 1e-3 * x.col(3);
  const data::Dataset dataset = toy::dataset_of(x, x.col(0) + 100 * (x.col(3) - x.col(1) - x.col(2)));
  const Model model = fitted_to(dataset, 1e10, 10);
  Matrix impossible = x.topRows(1);
  impossible(0, 3) += 0.5;
  REQUIRE(model.predict(impossible)(0, 0) > 10);
  CHECK(importance(probe_of(model, dataset))[0] > 0.95);
}

TEST_CASE("the measures of a few specimens get no importance from specimens that do not exist") {
  Matrix x = uniform_rows(200, 3);
  for (Eigen::Index row = 0; row < x.rows(); ++row)
    x.row(row).tail(2) << std::sin(0.7854 * (row % 8)), std::cos(0.7854 * (row % 8));
  const data::Dataset dataset = toy::dataset_of(x, x.col(0));
  // The second term is 0 on the circle where all real rows lie.
  Model model = fitted_to(dataset);
  const Matrix square = 2 * uniform_rows(200, 3).array() - 1;
  const Vector off_circle = square.rightCols(2).rowwise().squaredNorm().array() - 1;
  model.terms.push_back(fitted_to(toy::dataset_of(square, off_circle)).terms.front());
  CHECK(importance(probe_of(model, dataset))[0] > 0.99);
}

TEST_CASE("copies of a column share its importance, and each has its whole effect") {
  Matrix x = uniform_rows(300, 4);
  x.col(3) = 2 * x.col(1);
  x.col(2) = -x.col(1);
  const data::Dataset dataset = toy::dataset_of(x, x.col(0) + x.col(1));
  const Model model = fitted_to(dataset);
  const Probe probe = probe_of(model, dataset);
  const std::vector<double> shares = importance(probe);
  CHECK(std::abs(shares[0] - 0.5) < 0.06);
  CHECK(std::abs(shares[2] - 0.5 / 3) < 0.03);
  const EffectCurve curve = effect_curve(probe, 3);
  CHECK(std::abs(curve.effects(10, 0) - curve.effects(0, 0) - (curve.knots[10] - curve.knots[0]) / 2) < 0.01);
}

TEST_CASE("among thousands of features, importance finds those that matter, even if no slope shows them") {
  data::Dataset dataset = toy::waves(60, 2000);
  const Matrix x = data::scaled(data::learn_scaling(Scale::standard, dataset.train.x), dataset.train.x);
  dataset.train.y = x.col(700) + x.col(1500).cwiseAbs2();
  const Design design = toy::design_for(dataset, "each");
  Candidate candidate = design.start();
  const auto widths = candidate.parameters.begin() + design.parameters.kernel_blocks()[0].first;
  std::fill_n(widths, 2000, 1e3);
  widths[700] = widths[1500] = 2;
  const Model model = assemble(dataset, design, candidate, {train_exactly(design, candidate, dataset.train)});
  const std::vector<double> shares = importance(probe_of(model, dataset));
  CHECK(shares[700] + shares[1500] > 0.99);
  CHECK(std::min(shares[700], shares[1500]) > 0.1);
}

TEST_CASE("an effect curve is the feature's own part of a sum, even beside a correlated feature") {
  Matrix x = uniform_rows(300, 2);
  x.col(1) += x.col(0);
  const data::Dataset dataset = toy::dataset_of(x, x.col(0).cwiseAbs2() - 3 * x.col(1));
  const Model model = fitted_to(dataset);
  const EffectCurve curve = effect_curve(probe_of(model, dataset), 0);
  REQUIRE(curve.knots.size() == 11);
  for (std::size_t k = 0; k < curve.knots.size(); ++k) {
    CHECK(std::abs(curve.effects(k, 0) - (std::pow(curve.knots[k], 2) - x.col(0).cwiseAbs2().mean())) < 0.02);
  }
}

TEST_CASE("a category's effects are those of its levels, whether it is coded or not") {
  const std::size_t levels = GENERATE(3, 60);
  data::Feature feature{"kind"};
  for (std::size_t level = 0; level < levels; ++level) feature.levels.push_back(std::to_string(level));
  std::vector<double> cells(180);
  for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = static_cast<double>(row % levels);
  Matrix x(cells.size(), feature.columns());
  data::write_feature(feature, cells, x, 0);
  data::Dataset dataset = toy::dataset_of(x, -Vector::Map(cells.data(), std::ssize(cells)));
  dataset.schema.features = {feature};
  const Model model = fitted_to(dataset, 1e6, 1);
  const EffectCurve curve = effect_curve(probe_of(model, dataset), 0);
  REQUIRE(curve.knots.size() == std::min<std::size_t>(levels, 11));
  const double mean = std::accumulate(curve.knots.begin(), curve.knots.end(), 0.0) / curve.knots.size();
  for (std::size_t k = 0; k < curve.knots.size(); ++k)
    CHECK(std::abs(curve.effects(k, 0) - (mean - curve.knots[k])) < 0.05);
}

TEST_CASE("the strongest pair is found, and its map is their joint effect where there are rows") {
  const Matrix x = uniform_rows(400, 4);
  const data::Dataset dataset = toy::dataset_of(x, 3 * x.col(0) + 2 * x.col(2) + 4 * x.col(1).cwiseProduct(x.col(3)));
  const Model model = fitted_to(dataset);
  const Probe probe = probe_of(model, dataset);
  const auto pair = strongest_interaction(probe, {0, 1, 2, 3});
  REQUIRE(pair);
  CHECK((pair->first == 1 && pair->second == 3));
  const EffectMap map = effect_map(probe, effect_curve(probe, 1), effect_curve(probe, 3), 0);
  Matrix expected(map.effects.rows(), map.effects.cols());
  for (Eigen::Index i = 0; i < expected.rows(); ++i) {
    for (Eigen::Index j = 0; j < expected.cols(); ++j)
      expected(i, j) = 4 * map.first_knots[i] * map.second_knots[j] - 1;
  }
  CHECK(map.effects.array().isNaN().count() < 3);
  CHECK(((map.effects - expected).array().abs() > 0.35).count() == 0);
}

TEST_CASE("a map is blank where no row lies") {
  Matrix x = uniform_rows(300, 2);
  x.col(1) = x.col(0) + 0.5 * x.col(1);
  const data::Dataset dataset = toy::dataset_of(x, x.col(0) + x.col(1));
  const Model model = fitted_to(dataset);
  const Probe probe = probe_of(model, dataset);
  const Matrix effects = effect_map(probe, effect_curve(probe, 0), effect_curve(probe, 1), 0).effects;
  CHECK((std::isnan(effects(0, 5)) && std::isnan(effects(5, 0)) && effects.diagonal().allFinite()));
}
