#include <algorithm>
#include <cmath>

#include "model/robust/outliers.hpp"
#include "model/robust/reweighting.hpp"
#include "model/robust/weights.hpp"
#include "support/catch.hpp"
#include "toy.hpp"

namespace flockfit::model {
namespace {

/// Adds a gross error to every twentieth target, and returns where.
Indices spoil(Eigen::Ref<Vector> y) {
  Indices spoiled;
  for (std::size_t row = 7; row < static_cast<std::size_t>(y.size()); row += 20) {
    y[row] += (row % 3 == 0 ? -1 : 1) * (15 + static_cast<double>(row % 7));
    spoiled.push_back(row);
  }
  return spoiled;
}

Indices outliers_among(const Vector& sizes) {
  Indices rows = data::positions(0, sizes.size());
  std::erase_if(rows, [&](std::size_t row) { return sizes[row] <= outlier_scales; });
  return rows;
}

bool is_robust_fitting_advised(const data::Dataset& dataset) {
  const Design design = toy::design_for(dataset, "rbf");
  const Trained trained = train(design, toy::with_parameters(design, {100, 1}), dataset.train,
                                toy::plan(dataset, ValidationMethod::loo), data::positions(0, dataset.train.size()), 0);
  return std::ranges::any_of(trained.warnings, [](const auto& text) { return text.find("hampel") != text.npos; });
}

TEST_CASE("robust weights bound a row's pull, and then end it") {
  const Vector sizes{{0, 2, 4, 6, 8, 1e9}};
  CHECK(robust_weights(Robust::huber, sizes).isApprox(Vector{{1, 1, 0.5, 1.0 / 3, 0, 0}}, 1e-9));
  CHECK(robust_weights(Robust::hampel, sizes).isApprox(Vector{{1, 1, 0.5, 1.0 / 6, 0, 0}}, 1e-9));
}

TEST_CASE("a neighbourhood starts with its own row, even among copies") {
  const Matrix x = Vector{{5, 0, 5, 1, 9}};
  CHECK(neighbourhood(x, 2, 3) == Indices{2, 0, 3});
  CHECK(neighbourhood(x, 1, 9) == Indices{1, 3, 0, 2, 4});
}

TEST_CASE("the screen finds gross outliers and nothing else") {
  data::Dataset dataset = toy::waves(200, 2, GENERATE(0.0, 0.3));
  const Design design = toy::design_for(dataset, "rbf", {.robust = Robust::hampel});
  CHECK(outliers_among(design.screen->sizes(dataset.train)).empty());
  const Indices spoiled = spoil(dataset.train.y.col(0));
  CHECK(outliers_among(design.screen->sizes(dataset.train)) == spoiled);
  CHECK(&design.screen->sizes(dataset.train) == &design.screen->sizes(data::Samples(dataset.train)));
}

TEST_CASE("a noisy minority beside an exact majority is not taken for outliers") {
  data::Dataset dataset = toy::waves(300, 3, 0);
  const Vector noise = toy::waves(300, 3, 1).train.y - dataset.train.y;
  for (Eigen::Index row = 0; row < 300; ++row) {
    dataset.train.x(row, 2) = row % 5 == 0 ? 1 : 0;
    if (row % 5 == 0) dataset.train.y(row) += 20 + noise[row];
  }
  const Design design = toy::design_for(dataset, "rbf", {.robust = Robust::hampel});
  CHECK(outliers_among(design.screen->sizes(dataset.train)).size() <= 3);
}

TEST_CASE("a model that interpolates does not follow the outliers") {
  const data::Dataset clean = toy::waves(200, 2, 0);
  data::Dataset dataset = clean;
  spoil(dataset.train.y.col(0));
  const Design design = toy::design_for(dataset, "rbf", {.robust = GENERATE(Robust::huber, Robust::hampel)});
  const Candidate candidate = toy::with_parameters(design, {1e8, GENERATE(0.4, 1.0)});
  const Vector fitted = train_exactly(design, candidate, dataset.train).predict(clean.train.x);
  CHECK((fitted - clean.train.y).cwiseAbs().maxCoeff() < 0.5);
}

TEST_CASE("outliers that the screen misses do not hide each other from a model that interpolates") {
  // One width cannot serve two columns that matter and eight that do not, so the pilot's errors hide these outliers.
  const data::Dataset clean = toy::waves(250, 10, 0);
  data::Dataset dataset = clean;
  for (Eigen::Index row = 3; row < 250; row += 12) dataset.train.y(row) += row % 8 == 3 ? 1.5 : -1.5;
  const Design design = toy::design_for(dataset, "each", {.robust = GENERATE(Robust::huber, Robust::hampel)});
  std::vector<double> parameters(11, 1e4);
  parameters[0] = 1e8;
  parameters[1] = parameters[2] = 0.5;
  const Matrix x = toy::waves(200, 10, 0, 1).train.x;
  const Vector predicted = train_exactly(design, toy::with_parameters(design, parameters), dataset.train).predict(x);
  CHECK((predicted - toy::waves(200, 10, 0, 1).train.y).cwiseAbs().mean() < 0.05);
}

TEST_CASE("robust fitting is advised for outliers, and for no other heavy tail") {
  data::Dataset dataset = toy::waves(300, 2);
  auto y = dataset.train.y.col(0);
  SECTION("outliers") {
    spoil(y);
    CHECK(is_robust_fitting_advised(dataset));
  }
  SECTION("a skewed target, until it holds a code for a missing value") {
    y = (6 * (y - toy::waves(300, 2, 0).train.y)).array().exp();
    CHECK_FALSE(is_robust_fitting_advised(dataset));
    y[40] = 1e9;
    CHECK(is_robust_fitting_advised(dataset));
  }
  SECTION("a step without noise") {
    y = (dataset.train.x.col(0).array() > 0.8).cast<double>() + 0.1 * dataset.train.x.col(1).array();
    CHECK_FALSE(is_robust_fitting_advised(dataset));
  }
  SECTION("copies, which predict each other exactly") {
    Vector residuals = Vector::Zero(300);
    residuals.tail(20) = (y - toy::waves(300, 2, 0).train.y).bottomRows(20);
    dataset.train.x.topRows(140) = dataset.train.x.middleRows(140, 140);
    y.head(140) = y.segment(140, 140);
    Notes warnings;
    hint_at_outliers(dataset.train, residuals, warnings);
    CHECK(warnings.empty());
  }
}

}  // namespace
}  // namespace flockfit::model
