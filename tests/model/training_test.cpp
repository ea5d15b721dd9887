#include "base/parallel.hpp"
#include "model/sliding_fit.hpp"
#include "support/catch.hpp"
#include "toy.hpp"

using namespace flockfit;
using namespace flockfit::model;
using namespace flockfit::model::toy;
using data::Method;

namespace {

double largest_gap(const Vector& a, const Vector& b) {
  return (a - b).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

}  // namespace

TEST_CASE("training gives the known values") {
  const Vector x = Vector::LinSpaced(5, 0, 4);
  const data::Dataset squares = dataset_of(x, x.cwiseAbs2());
  const Design rbf = design_for(squares, "rbf", {}, data::Scale::none);
  const Term curve = train_exactly(rbf, with_parameters(rbf, {10, 1}), squares.train);
  CHECK(curve.predict(Matrix::Constant(1, 1, 2.5))(0, 0) == Approx(6.16576079).epsilon(1e-8));
  CHECK(curve.bias[0] == Approx(6.65832182).epsilon(1e-8));

  const data::Dataset line = dataset_of(x, 2 * x.array() + 1);
  const Design linear = design_for(line, "linear", {}, data::Scale::none);
  const Vector ends = train_exactly(linear, with_parameters(linear, {10}), line.train).predict(Eigen::Vector2d(0, 1));
  CHECK(ends[0] == Approx(1.03960396).epsilon(1e-8));
  CHECK(ends[1] - ends[0] == Approx(1.98019802).epsilon(1e-8));
}

TEST_CASE("a prediction depends on neither the other rows nor the threads") {
  const data::Dataset dataset = waves(150, 3);
  const Design design = design_for(dataset, GENERATE("rbf", "laplace", "pair", "polynomial"));
  Candidate candidate = design.start();
  // A degree with too many monomials for the primal form.
  if (design.kernel->has_feature_map() && GENERATE(false, true)) candidate.parameters.back() = 7;
  const Term regressor = train_exactly(design, candidate, dataset.train);
  const Matrix x = waves(500, 3, 0, 1).train.x;
  set_thread_count(3);
  const Vector together = regressor.predict(x);
  for (const Eigen::Index count : {1, 2, 3, 4, 49}) {
    for (const Eigen::Index row : {0, 47, 205, 451}) {
      CHECK(regressor.predict(x.middleRows(row, count)) == together.segment(row, count));
    }
  }
}

TEST_CASE("a short feature map trains the same model, with residuals of rows that it never saw") {
  const data::Dataset dataset = waves(120, 3);
  const Design design = design_for(dataset, GENERATE("linear", "polynomial"));
  const Indices all = data::positions(0, 120);
  const auto trained = [&](const data::Validation& validation) {
    return train(design, design.start(), dataset.train, validation, 0);
  };
  const auto refitted = [&](const data::Fold& fold, const Indices& basis) {
    return refit(design, design.start(), dataset.train, fold, basis).residuals;
  };
  const Trained shuffled = trained(plan(dataset, Method::kfold));
  CHECK(largest_gap(dataset.train.y - shuffled.fitted, refitted({all, all}, all)) < 1e-9);
  CHECK(shuffled.residuals[60] == Approx(refitted(all_but(60, 120), all)[0]).epsilon(1e-8));
  const data::Validation rolling = plan(dataset, Method::rolling);
  const data::Fold& fold = rolling.folds.back();
  CHECK(largest_gap(trained(rolling).residuals(fold.held), refitted(fold, fold.train)) < 1e-9);
}

TEST_CASE("a linear model of a long table stays exact at a large gamma") {
  const data::Dataset dataset = waves(12000, 3);
  const Design design = design_for(dataset, "linear");
  const Term regressor = train_exactly(design, with_parameters(design, {1e6}), dataset.train);
  // Least squares leaves residuals with no mean and no slope.
  const Vector residuals = dataset.train.y - regressor.predict(dataset.train.x);
  CHECK(std::abs(residuals.mean()) < 1e-6);
  CHECK((regressor.centres.transpose() * residuals / 12000).norm() < 1e-6);
}

TEST_CASE("training's residuals come from models that never saw their rows") {
  data::Dataset dataset = waves(110, 3);
  const Design design = design_for(dataset, "rbf");
  const Candidate candidate{{50, 2}, {1, 0.5, 0}};
  const Indices all = data::positions(0, 110);
  const auto residuals = [&](const data::Validation& validation) {
    return train(design, candidate, dataset.train, validation, 0).residuals;
  };
  SECTION("rows in any order are left out one at a time") {
    CHECK(residuals(plan(dataset, Method::kfold))[60] ==
          Approx(refit(design, candidate, dataset.train, all_but(60, 110), all).residuals[0]).epsilon(1e-9));
  }
  SECTION("rows in time order are predicted from earlier ones") {
    const data::Validation validation = plan(dataset, Method::rolling);
    const Vector found = residuals(validation);
    CHECK(std::isnan(found[0]));
    for (const data::Fold& fold : validation.folds) {
      CHECK(largest_gap(found(fold.held), refit(design, candidate, dataset.train, fold, all).residuals) < 1e-9);
    }
  }
  SECTION("groups are left out whole") {
    for (const std::size_t row : all) dataset.train.groups.push_back(row % 11);
    const data::Validation validation = plan(dataset, Method::kfold);
    const data::Fold& fold = validation.folds.back();
    CHECK(largest_gap(residuals(validation)(fold.held),
                      refit(design, candidate, dataset.train, fold, fold.train).residuals) < 1e-9);
  }
}

TEST_CASE("a sample of a long table's rows gets residuals, and the centres keep their order") {
  const data::Dataset dataset = waves(2100, 2);
  const Design design = design_for(dataset, "rbf");
  const Trained trained = train(design, design.start(), dataset.train, plan(dataset, Method::kfold), 0);
  const Term plain = train_exactly(design, design.start(), dataset.train);
  CHECK(largest_gap(trained.regressor.alpha, plain.alpha) < 1e-8);
  CHECK(largest_gap(trained.regressor.centres.col(1), plain.centres.col(1)) < 1e-12);
  CHECK(trained.residuals.array().isFinite().count() == 2000);
  CHECK(measure(dataset.train.y - trained.residuals, trained.fitted).rmse < 0.02);
}

TEST_CASE("a sliding fit equals a refit of its window") {
  const std::size_t window = GENERATE(0, 30, 100);
  const std::size_t stride = GENERATE(1, 3, 40);
  CAPTURE(window, stride);
  const data::Samples samples = waves(260, 3).train;
  const Design design = design_for(waves(60, 3), "rbf");
  const Candidate candidate = with_parameters(design, {1e4, 2});
  const Indices first = data::positions(0, 60);
  SlidingFit sliding(train_exactly(design, candidate, samples.subset(first)));
  std::size_t end = 60;
  for (; end + stride <= 250; end += stride) {
    sliding.slide(samples.x.middleRows(end, stride), samples.y.segment(end, stride), window);
  }
  const data::Fold fold{data::positions(window == 0 ? 0 : end - window, end), data::positions(250, 260)};
  CHECK(sliding.regressor().alpha.size() == std::ssize(fold.train));
  CHECK(largest_gap(samples.y.tail(10) - sliding.regressor().predict(samples.x.bottomRows(10)),
                    refit(design, candidate, samples, fold, first).residuals) < 1e-8);
}

TEST_CASE("ranges apply by name, by family and by feature") {
  const data::Dataset dataset = waves(20, 2);
  const Ranges ranges{{"gamma", {1e3, 1e5}}, {"sigma", {2, 2}}, {"sigma[x1]", {1, 9}}};
  const Design design = make_design(catalog(), "each", dataset, data::Scale::standard, {}, ranges);
  REQUIRE(design.parameters.size() == 3);
  CHECK(design.parameters[0].start == Approx(1e4));
  CHECK(design.parameters[1].name == "sigma[x0]");
  CHECK(design.parameters[1].is_fixed());
  CHECK(design.parameters[2].high == 9);
  CHECK_NOTHROW(require_known_parameters(ranges, {&design}));
}

TEST_CASE("forbidden values and other tools' names are refused") {
  const data::Dataset dataset = waves(20, 2);
  const auto with = [&](const std::string& kernel, const std::string& name, Range range) {
    const Design design = make_design(catalog(), kernel, dataset, data::Scale::standard, {}, {{name, range}});
    require_known_parameters({{name, range}}, {&design});
  };
  CHECK_THROWS_WITH(with("rbf", "gamma", {0, 1}), mentions("parameters.gamma") && mentions("above 0"));
  CHECK_THROWS_WITH(with("rbf", "sigma", {10, 1}), mentions("backwards"));
  CHECK_THROWS_WITH(with("polynomial", "degree", {2.5, 2.5}), mentions("whole"));
  CHECK_THROWS_WITH(with("rbf", "sigmaa", {1, 1}), mentions("'sigma'"));
  CHECK_THROWS_WITH(with("rbf", "sig2", {8, 8}), mentions("sigma = 2.82843") && mentions("sigma = 2,"));
  CHECK_THROWS_WITH(with("rbf", "g", {0.125, 2}), mentions("sigma = [0.5, 2]"));
  CHECK_THROWS_WITH(with("rbf", "C", {100, 100}), mentions("gamma = 100"));
}
