#include <cmath>

#include "base/random.hpp"
#include "data/folds.hpp"
#include "model/classes/class_errors.hpp"
#include "model/classes/probabilities.hpp"
#include "model/task.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::model;

TEST_CASE("the errors of classes are the textbook's, and an unknown class counts as wrong") {
  const Matrix actual = data::indicators_of({0, 0, 0, 1, data::no_value}, 2);
  const Matrix p = (Matrix(5, 2) << 0.9, 0.1, 0.6, 0.4, 0.3, 0.7, 0.3, 0.7, 0.5, 0.5).finished();
  const ClassErrors errors = measure(actual, p).classes.value();
  CHECK(errors.accuracy == Approx(3.0 / 5));
  CHECK(errors.balanced_accuracy == Approx((2.0 / 3 + 1) / 2));
  CHECK(errors.log_loss == Approx(-std::log(0.9 * 0.6 * 0.3 * 0.7) / 4));
  CHECK(area_under_roc(actual.col(1).head(4), p.col(1).head(4)) == Approx(2.5 / 3));
  CHECK(confusion(actual, decide(p, {})) == (Matrix(3, 2) << 2, 1, 0, 1, 1, 0).finished());
  CHECK(decide(p, Vector{{1.0, 2.0}}) == Indices{0, 1, 1, 1, 1});

  const Task task{actual.topRows(4)};
  CHECK(task.loss(Metric::error, (actual - p).topRows(4)).value == Approx(0.25));
  CHECK(task.loss(Metric::balanced_error, (actual - p).topRows(4)).value == Approx(1.0 / 6));
}

TEST_CASE("the link makes timid outputs calibrated, and leaves doubt where classes are parted perfectly") {
  constexpr std::size_t rows = 4000;
  Random random(0, "link");
  Matrix outputs(rows, 2);
  Vector truth(rows);
  std::vector<double> classes(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const double lead = random.uniform() - 0.5;
    outputs.row(row) << 0.5 - lead / 2, 0.5 + lead / 2;
    truth[row] = 1 / (1 + std::exp(-9 * lead));
    classes[row] = random.uniform() < truth[row] ? 1 : 0;
  }
  const Matrix indicators = data::indicators_of(classes, 2);
  const Matrix p = fit_link(indicators, outputs).probabilities(outputs);
  CHECK((p.col(1) - truth).cwiseAbs().maxCoeff() < 0.03);
  CHECK(TemperedLoss(indicators, outputs).by_row.mean() ==
        Approx(measure(indicators, p).classes->log_loss).epsilon(0.01));

  const Matrix perfect = data::indicators_of({0, 1, 0, 1, 0, 1, 0, 1}, 2);
  CHECK(fit_link(perfect, perfect).probabilities(perfect).maxCoeff() == Approx(0.95).margin(0.01));
}

TEST_CASE("splits and folds give each class its share, and keep a lone row for training") {
  std::vector<double> classes(201, 0);
  std::fill_n(classes.begin() + 50, 20, 1);
  classes[7] = 2;
  const std::uint64_t seed = GENERATE(range(0, 10));
  const data::TestSplit split = data::split_by_class(data::positions(0, 201), {}, classes, 0.25, seed);
  CHECK(split.test.size() == 50);
  CHECK(std::ranges::count(data::picked(classes, split.test), 1) == 5);
  CHECK(std::ranges::count(split.train, 7) == 1);

  const data::Samples samples{.y = data::indicators_of(classes, 3)};
  for (const data::Fold& fold : data::plan_validation(samples, {}, false, seed).folds) {
    CHECK(std::abs(std::ranges::count(data::picked(classes, fold.held), 1) - 4) <= 1);
  }
}
