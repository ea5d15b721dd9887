#include "base/parallel.hpp"
#include "model/sliding_fit.hpp"
#include "support/catch.hpp"
#include "toy.hpp"

using namespace flockfit;
using namespace flockfit::model;
using namespace flockfit::model::toy;

namespace {

double largest_gap(const Vector& a, const Vector& b) {
  return (a - b).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

}  // namespace

TEST_CASE("training gives the known values") {
  const Vector x = Vector::LinSpaced(5, 0, 4);
  const data::Dataset squares = dataset_of(x, x.cwiseAbs2());
  const Design rbf = design_for(squares, "rbf", {}, Scale::none);
  const Term curve = train_exactly(rbf, with_parameters(rbf, {10, 1}), squares.train);
  CHECK(curve.predict(Matrix::Constant(1, 1, 2.5))(0, 0) == Approx(6.16576079).epsilon(1e-8));
  CHECK(curve.bias[0] == Approx(6.65832182).epsilon(1e-8));

  const data::Dataset line = dataset_of(x, 2 * x.array() + 1);
  const Design linear = design_for(line, "linear", {}, Scale::none);
  const Vector ends = train_exactly(linear, with_parameters(linear, {10}), line.train).predict(Eigen::Vector2d(0, 1));
  CHECK(ends[0] == Approx(1.03960396).epsilon(1e-8));
  CHECK(ends[1] - ends[0] == Approx(1.98019802).epsilon(1e-8));
}

TEST_CASE("a prediction depends on neither the other rows nor the threads") {
  const data::Dataset dataset = waves(403, 3);
  const char* const kernel = GENERATE("rbf", "laplace", "pair", "polynomial", "adaptive");
  const Design design = design_for(dataset, kernel);
  Candidate candidate = design.start();
  // A degree with too many monomials for the primal form.
  if (design.kernel->has_feature_map() && GENERATE(false, true)) candidate.parameters.back() = 9;
  const Term term = train_exactly(design, candidate, dataset.train);
  const Matrix x = waves(500, 3, 0, 1).train.x;
  const Executor executor(3);
  const Vector together = term.predict(x);
  for (const Eigen::Index count : {1, 2, 3, 4, 49}) {
    for (const Eigen::Index row : {0, 47, 205, 451}) {
      CAPTURE(kernel, count, row);
      CHECK(term.predict(x.middleRows(row, count)) == together.segment(row, count));
    }
  }
}

TEST_CASE("a linear model of a long table stays exact at a large gamma") {
  const data::Dataset dataset = waves(12000, 3);
  const Design design = design_for(dataset, "linear");
  const Term term = train_exactly(design, with_parameters(design, {1e6}), dataset.train);
  // Least squares leaves residuals with no mean and no slope.
  const Vector residuals = dataset.train.y - term.predict(dataset.train.x);
  CHECK(std::abs(residuals.mean()) < 1e-6);
  CHECK((term.centres.transpose() * residuals / 12000).norm() < 1e-6);
}

TEST_CASE("held-out errors equal those of plain refits, and say how they were made") {
  data::Dataset dataset = waves(130, 3);
  const data::Samples& samples = dataset.train;
  const Design design = design_for(dataset, GENERATE("rbf", "linear", "polynomial"));
  Candidate candidate = design.start();
  candidate.weights = {1, 0.5, 0};
  const Indices all = data::positions(0, 130);
  Indices wanted = all;
  if (GENERATE(false, true)) wanted = {3, 4, 40, 61, 62, 99, 100, 101, 129};
  // `fold_of` gives the fold that should have predicted a row.
  const auto check = [&](const data::Validation& validation, ValidationMethod method, const Indices& rows,
                         const auto& fold_of) {
    const Trained trained = train(design, candidate, samples, validation, wanted, 0);
    CHECK(trained.term.is_exact);
    CHECK(largest_gap(samples.y - trained.fitted, refit(design, candidate, samples, {all, all}, all).residuals) < 1e-9);
    CHECK(trained.held_out.method == method);
    REQUIRE(trained.held_out.rows == rows);
    for (std::size_t k = 0; k < rows.size(); k += 1 + rows.size() / 10) {
      const double expected = refit(design, candidate, samples, {fold_of(rows[k]).train, {rows[k]}}, all).residuals[0];
      CHECK(trained.held_out.residuals(k) == Approx(expected).margin(1e-9).epsilon(0));
    }
    CHECK(train(design, candidate, samples, validation, {}, 0).held_out.residuals.size() == 0);
  };
  SECTION("independent rows are left out one at a time") {
    check(plan(dataset, ValidationMethod::kfold), ValidationMethod::loo, wanted,
          [](std::size_t row) { return all_but(row, 130); });
  }
  SECTION("groups are left out whole, whether they have 1 row, 3 or 50") {
    for (const std::size_t row : all) dataset.train.groups.push_back(row >= 80 ? 999 : row < 60 ? row % 20 : row);
    check(plan(dataset, ValidationMethod::kfold), ValidationMethod::loo, wanted, [&](std::size_t row) {
      data::Fold fold{all, {}};
      std::erase_if(fold.train, [&](std::size_t other) { return samples.groups[other] == samples.groups[row]; });
      return fold;
    });
  }
  SECTION("rows in time order are predicted by their fold") {
    const ValidationMethod method =
        GENERATE(ValidationMethod::rolling, ValidationMethod::holdout, ValidationMethod::kfold);
    const data::Validation validation = data::plan_validation(samples, {.method = method}, true, 1);
    const Indices rows = intersection(wanted, data::positions(validation.folds.front().held.front(), 130));
    check(validation, method, rows, [&](std::size_t row) {
      return *std::ranges::find_if(validation.folds, [&](const data::Fold& fold) { return row <= fold.held.back(); });
    });
  }
}

TEST_CASE("about 2,000 rows of a long table are held out, in whole groups") {
  data::Dataset dataset = waves(5000, 2);
  CHECK(rows_to_hold_out(dataset.train, plan(dataset, ValidationMethod::kfold), data::positions(0, 5000), 0).size() ==
        2000);
  for (std::size_t row = 0; row < 5000; ++row) dataset.train.groups.push_back(row % 100);
  const Indices rows =
      rows_to_hold_out(dataset.train, plan(dataset, ValidationMethod::kfold), data::positions(0, 5000), 0);
  CHECK(rows.size() == 2000);
  CHECK(with_their_groups(dataset.train, rows) == rows);
}

TEST_CASE("a model of noise-free rows is either accurate or unsolvable") {
  data::Dataset dataset = waves(200, 2);
  dataset.train.y = dataset.train.x.col(0) + 2 * dataset.train.x.col(1);
  const Matrix fresh = waves(50, 2, 0, 1).train.x;
  const Design design = design_for(dataset, GENERATE("rbf", "polynomial"));
  std::size_t refused = 0;
  for (int decade = 6; decade <= 30; ++decade) {
    Candidate candidate = design.start();
    candidate.parameters[0] = std::pow(10.0, decade);
    CAPTURE(decade);
    try {
      const Trained trained = train(design, candidate, dataset.train, plan(dataset, ValidationMethod::kfold), {}, 0);
      CHECK(largest_gap(trained.term.predict(fresh), fresh.col(0) + 2 * fresh.col(1)) < 0.01);
    } catch (const Unsolvable&) {
      CHECK(decade > 8);
      ++refused;
    }
  }
  CHECK(refused > 0);
}

TEST_CASE("a constant target is solvable") {
  data::Dataset dataset = waves(50, 2);
  dataset.train.y.setConstant(GENERATE(0.0, 0.1, 1e12 / 7));
  const Design design = design_for(dataset, GENERATE("rbf", "linear"));
  const Trained trained = train(design, design.start(), dataset.train, plan(dataset, ValidationMethod::kfold), {7}, 0);
  CHECK(trained.fitted(7) == Approx(dataset.train.y(7)));
}

TEST_CASE("a sliding fit is refused when rounding errors swamp its predictions") {
  const data::Dataset dataset = waves(90, 2);
  const Design design = design_for(dataset, "linear");
  SlidingFit sliding(train_exactly(design, with_parameters(design, {1e15}), dataset.train.subset({0, 1, 2})));
  const auto learn = [&] {
    sliding.slide(dataset.train.x.bottomRows(2), dataset.train.y.bottomRows(2), 0);
    sliding.verify();
  };
  CHECK_THROWS_AS(learn(), Unsolvable);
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
    sliding.slide(samples.x.middleRows(end, stride), samples.y.middleRows(end, stride), window);
  }
  CHECK_NOTHROW(sliding.verify());
  const data::Fold fold{data::positions(window == 0 ? 0 : end - window, end), data::positions(250, 260)};
  CHECK(sliding.term().alpha.size() == std::ssize(fold.train));
  CHECK(largest_gap(samples.y.bottomRows(10) - sliding.term().predict(samples.x.bottomRows(10)),
                    refit(design, candidate, samples, fold, first).residuals) < 1e-8);
}

TEST_CASE("ranges apply by name, by family and by feature") {
  const data::Dataset dataset = waves(20, 2);
  const Ranges ranges{{"gamma", {1e3, 1e5}}, {"sigma", {2, 2}}, {"sigma[x1]", {1, 9}}};
  const Design design = make_design(catalog(), "each", dataset, Scale::standard, {}, ranges);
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
    const Design design = make_design(catalog(), kernel, dataset, Scale::standard, {}, {{name, range}});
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
