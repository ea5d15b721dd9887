#include <map>

#include "base/parallel.hpp"
#include "support/catch.hpp"
#include "toy.hpp"

using namespace flockfit;
using namespace flockfit::model;
using namespace flockfit::model::toy;

namespace {

double plain_mse(const Design& design, const Candidate& candidate, const data::Samples& samples,
                 data::Validation validation) {
  for (std::size_t row = 0; validation.method == ValidationMethod::loo && row < samples.size(); ++row) {
    validation.folds.push_back(all_but(row, samples.size()));
  }
  double sum = 0;
  for (const data::Fold& fold : validation.folds) {
    const Indices basis = validation.scale_per_fold ? fold.train : data::positions(0, samples.size());
    sum += refit(design, candidate, samples, fold, basis).residuals.array().square().mean();
  }
  return sum / static_cast<double>(validation.folds.size());
}

Approx within(double expected, double tolerance) {
  return Approx(expected).epsilon(tolerance);
}

}  // namespace

TEST_CASE("scores equal plain refits for every kernel and method") {
  const std::string kernel = GENERATE("rbf", "linear", "polynomial", "pair");
  const ValidationMethod method =
      GENERATE(ValidationMethod::kfold, ValidationMethod::loo, ValidationMethod::holdout, ValidationMethod::rolling);
  const bool per_fold = GENERATE(true, false);
  CAPTURE(kernel, method, per_fold);
  data::Dataset dataset = waves(method == ValidationMethod::loo ? 51 : 83, 3);
  dataset.train.x(4, 2) = std::nan("");
  const Design design = design_for(dataset, kernel);
  const data::Validation validation = plan(dataset, method, per_fold);
  const Validator validator(design, dataset.train, validation, Metric::mse);
  Candidate candidate = design.start();
  CHECK(validator.score(candidate).value == within(plain_mse(design, candidate, dataset.train, validation), 1e-9));
  candidate.parameters[0] = design.parameters[0].high;
  candidate.weights = {0.5, 0, 1};
  CHECK(validator.score(candidate).value == within(plain_mse(design, candidate, dataset.train, validation), 1e-6));
}

TEST_CASE("a wide table scores the same from its stored distances") {
  const data::Dataset dataset = waves(70, 40);
  const Design design = design_for(dataset, "matern");
  const data::Validation validation = plan(dataset, ValidationMethod::kfold);
  CHECK(Validator(design, dataset.train, validation, Metric::mse).score(design.start()).value ==
        within(plain_mse(design, design.start(), dataset.train, validation), 1e-9));
}

TEST_CASE("the evidence follows its definition") {
  const data::Dataset dataset = waves(60, 3);
  const Design design = design_for(dataset, GENERATE("rbf", "linear"));
  const data::Validation validation = plan(dataset, GENERATE(ValidationMethod::kfold, ValidationMethod::loo));
  const Indices all = data::positions(0, 60);
  const Score score = Validator(design, dataset.train, validation, Metric::evidence).score(design.start());
  CHECK(score.value == within(refit(design, design.start(), dataset.train, {all, {}}, all).evidence, 1e-9));
}

TEST_CASE("metrics are means over the folds, and MAPE passes over zero targets") {
  data::Dataset dataset = waves(40, 2);
  dataset.train.offset.setConstant(3);
  dataset.train.offset[7] = -dataset.train.y(7);
  const Design design = design_for(dataset, "rbf");
  const data::Validation validation = plan(dataset, ValidationMethod::kfold);
  std::map<Metric, double> sums;
  for (const data::Fold& fold : validation.folds) {
    const Vector actual = dataset.train.actual()(fold.held, 0);
    const Errors errors =
        measure(actual, actual - refit(design, design.start(), dataset.train, fold, fold.train).residuals);
    sums[Metric::rmse] += errors.rmse;
    sums[Metric::mae] += errors.mae;
    sums[Metric::mape] += errors.mape;
  }
  for (const auto& [metric, sum] : sums) {
    const Score score = Validator(design, dataset.train, validation, metric).score(design.start());
    CHECK(score.value == within(sum / 5, 1e-10));
    CHECK(score.standard_error > 0);
  }

  const Errors known = measure(Eigen::Vector4d(0, 2, 4, 9), Eigen::Vector4d(1, 1, 5, std::nan("")));
  CHECK(known.rmse == 1);
  CHECK(known.mae == 1);
  CHECK(known.r2 == Approx(0.625));
  CHECK(known.mape == Approx(37.5));

  dataset.train.offset = -dataset.train.y;
  CHECK_THROWS_WITH(Validator(design, dataset.train, validation, Metric::mape), mentions("zero"));
}

TEST_CASE("gradients equal finite differences") {
  const std::string kernel = GENERATE("pair", "linear");
  const ValidationMethod method = GENERATE(ValidationMethod::kfold, ValidationMethod::loo);
  const Metric metric = GENERATE(Metric::mse, Metric::rmse, Metric::mae, Metric::mape, Metric::evidence);
  CAPTURE(kernel, method, metric);
  data::Dataset dataset = waves(131, 5);
  dataset.schema.features = {{"a"}, {"b"}, {"dropped"}, {"category", {"u", "v"}}};
  const Design design = design_for(dataset, kernel);
  const Validator validator(design, dataset.train, plan(dataset, method), metric);
  Candidate candidate = design.start();
  candidate.weights = {1, 0.7, 0, 1};
  REQUIRE(validator.has_gradient());
  const Score score = validator.score_with_gradient(candidate);
  CHECK(score.value == within(validator.score(candidate).value, 1e-10));
  for (std::size_t k = 0; k < candidate.parameters.size(); ++k) {
    CAPTURE(design.parameters[k].name);
    const auto shifted = [&](double step) {
      Candidate moved = candidate;
      moved.parameters[k] *= 1 + step;
      return validator.score(moved).value;
    };
    const double expected = (shifted(1e-5) - shifted(-1e-5)) / 2e-5;
    CHECK(score.gradient[k] * candidate.parameters[k] == within(expected, 1e-5).margin(1e-7));
  }
}

TEST_CASE("a score depends on neither the threads nor what was scored before") {
  const data::Dataset dataset = waves(330, 4);
  const Design design = design_for(dataset, "rbf");
  const data::Validation validation = plan(dataset, GENERATE(ValidationMethod::kfold, ValidationMethod::loo));
  const Candidate candidate = with_parameters(design, {300, 3});
  const Executor executor(1);
  const Score alone = Validator(design, dataset.train, validation, Metric::mse).score_with_gradient(candidate);
  const Executor other_executor(3);
  const Validator used(design, dataset.train, validation, Metric::mse);
  CHECK(std::isinf(used.score(with_parameters(design, {1e300, 1e3})).value));
  const Score shared = used.score_with_gradient(candidate);
  CHECK(shared.value == alone.value);
  CHECK(shared.gradient == alone.gradient);
}

TEST_CASE("overflow and an empty subset are failed candidates") {
  data::Dataset dataset = waves(30, 2);
  dataset.train.x *= 1e120;
  const Design design = design_for(dataset, "polynomial", {}, Scale::none);
  const Validator validator(design, dataset.train, plan(dataset, ValidationMethod::kfold), Metric::mse);
  Candidate candidate = design.start();
  CHECK(std::isinf(validator.score(candidate).value));
  CHECK(std::isinf(validator.score_with_gradient(candidate).value));
  CHECK_THROWS_WITH(train_exactly(design, candidate, dataset.train), mentions("cannot be solved"));
  candidate.weights = {0, 0};
  CHECK(std::isinf(validator.score(candidate).value));
}

TEST_CASE("a kernel that returns NaN is named") {
  const data::Dataset dataset = waves(30, 2);
  const Design design = design_for(dataset, "rbf");
  const Validator validator(design, dataset.train, plan(dataset, ValidationMethod::kfold), Metric::mse);
  CHECK_THROWS_WITH(validator.score(with_parameters(design, {1, std::nan("")})), mentions("rbf") && mentions("NaN"));
  try {
    static_cast<void>(train_exactly(design, with_parameters(design, {1, std::nan("")}), dataset.train));
    FAIL("it was trained");
  } catch (const Failure& failure) {
    CHECK(dynamic_cast<const Unsolvable*>(&failure) == nullptr);
  }
}

TEST_CASE("a job that exceeds the memory budget is refused with its need") {
  const data::Dataset dataset = waves(3000, 2);
  const Design design = design_for(dataset, "rbf", {.memory_gb = 0.01});
  CHECK_THROWS_WITH(Validator(design, dataset.train, plan(dataset, ValidationMethod::kfold), Metric::mse),
                    mentions("GB") && mentions("model.memory_gb"));
  CHECK_THROWS_WITH(train_exactly(design, design.start(), dataset.train), mentions("0.0346 GB"));
}
