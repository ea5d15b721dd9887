// Several target columns at once, against a separate fit of each.
#include "support/catch.hpp"
#include "toy.hpp"

using namespace flockfit;
using namespace flockfit::model;
using namespace flockfit::model::toy;

namespace {

data::Dataset two_targets(std::size_t rows) {
  const data::Samples first = waves(rows, 3).train;
  Matrix y(rows, 2);
  y << first.y, (9 * first.x.col(2)).array().cos() - 0.1 * waves(rows, 3, 0.5, 1).train.y.array();
  return dataset_of(first.x, y);
}

data::Samples one_target(data::Samples samples, Eigen::Index target) {
  samples.y = Vector(samples.y.col(target));
  return samples;
}

}  // namespace

TEST_CASE("the score and gradient of several targets combine those of each") {
  const data::Dataset dataset = two_targets(90);
  const Design design = design_for(dataset, GENERATE("pair", "linear"));
  const data::Validation validation =
      plan(dataset, GENERATE(ValidationMethod::kfold, ValidationMethod::loo, ValidationMethod::rolling),
           GENERATE(true, false), 9);
  const Metric metric = Metric::mse;
  const Validator together(design, dataset.train, validation, metric);
  const Score score = together.score_with_gradient(design.start());
  const auto alone = [&](Eigen::Index target) {
    return Validator(design, one_target(dataset.train, target), validation, metric).score_with_gradient(design.start());
  };
  const Score first = alone(0);
  const Score second = alone(1);
  const double share = 0.5;
  CHECK(score.value == Approx(share * (first.value + second.value)).epsilon(1e-10));
  CHECK(together.score(design.start()).value == Approx(score.value).epsilon(1e-9));
  for (std::size_t k = 0; k < score.gradient.size(); ++k) {
    CHECK(score.gradient[k] == Approx(share * (first.gradient[k] + second.gradient[k])).epsilon(1e-7).margin(1e-12));
  }
}

TEST_CASE("several targets are iterated to the factorized score") {
  const data::Dataset dataset = two_targets(1300);
  const Design design = design_for(dataset, "rbf");
  const Validator validator(design, dataset.train, plan(dataset, ValidationMethod::holdout), Metric::mse);
  const Candidate candidate = with_parameters(design, {1e3, 20});
  CHECK(validator.routes(candidate) == std::vector{solve::Route::iterative});
  CHECK(validator.score(candidate).value == Approx(validator.score_with_gradient(candidate).value).epsilon(3e-7));
}

TEST_CASE("a model of several targets equals a model of each") {
  const auto [kernel, parameters, options, has_cells] =
      GENERATE(table<std::string, std::vector<double>, ModelOptions, bool>({
          {"rbf", {30, 1}, {}, false},
          {"linear", {30}, {}, false},
          {"rbf", {30, 1}, {.robust = Robust::hampel}, false},
          {"rbf", {30, 3}, {.exact_rows = 100}, false},
          {"matern", {30, 0.3}, {.exact_rows = 100}, true},
      }));
  const int layout = GENERATE(0, 1, 2);
  CAPTURE(kernel, parameters, layout);
  const std::size_t rows = options.exact_rows == 0 ? 150 : 900;
  data::Dataset dataset = two_targets(rows);
  if (options.robust != Robust::none) dataset.train.y(20, 1) += 50;
  for (std::size_t row = 0; layout == 1 && row < rows; ++row) dataset.train.groups.push_back(row / 3);
  const data::Validation validation = plan(dataset, layout == 2 ? ValidationMethod::rolling : ValidationMethod::kfold);
  const Design design = design_for(dataset, kernel, options);
  const Candidate candidate = with_parameters(design, parameters);
  const Indices wanted = data::positions(rows - 60, rows);
  const Trained together = train(design, candidate, dataset.train, validation, wanted, 0);
  CHECK(together.term.is_exact == (options.exact_rows == 0));
  CHECK(together.term.cells.list.empty() != has_cells);
  for (const Eigen::Index target : {0, 1}) {
    const Trained alone = train(design, candidate, one_target(dataset.train, target), validation, wanted, 0);
    CHECK((together.fitted.col(target) - alone.fitted).norm() < 1e-7);
    CHECK((together.held_out.residuals.col(target) - alone.held_out.residuals).norm() < 1e-7);
  }
}
