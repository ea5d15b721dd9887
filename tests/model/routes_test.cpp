// The faster routes to a score, each against a factorization of every fold in double.
#include "base/parallel.hpp"
#include "model/validation/plan.hpp"
#include "solve/iterative_solver.hpp"
#include "support/catch.hpp"
#include "toy.hpp"

using namespace flockfit;
using namespace flockfit::model;
using namespace flockfit::model::toy;
using namespace flockfit::solve;

namespace {

/// Gradients always take that route.
double factorized_score(const Validator& validator, const Candidate& candidate) {
  return validator.score_with_gradient(candidate).value;
}

}  // namespace

TEST_CASE("narrow, middling and wide kernels each converge with a preconditioner of their own") {
  const data::Samples samples = waves(600, 4).train;
  const Design design = design_for(waves(9, 4), "rbf");
  const auto [gamma, sigma] = GENERATE(table<double, double>({{100, 0.02}, {100, 0.7}, {1e6, 40}}));
  CAPTURE(gamma, sigma);
  const Term exact = train_exactly(design, with_parameters(design, {gamma, sigma}), samples);
  const BoundKernel kernel(*exact.kernel, exact.values);
  const KernelOperator matrix{kernel, rows_of(exact.centres), rows_of(exact.centres)};
  NystromPreconditioner nystrom;
  nystrom.build(matrix, gamma, {.sizes = {samples.size()}});
  CHECK(nystrom.conditioning().is_nearly_diagonal == (sigma < 0.1));
  CHECK((nystrom.rank() > 0) == (sigma > 10));
  Panels system;
  IterativeSolver solver(system);
  REQUIRE(solver.fit(matrix, gamma, samples.y));
  CHECK((solver.solution().alpha - exact.alpha).norm() < 1e-6 * exact.alpha.norm());
}

TEST_CASE("a shared preconditioner serves a fold with fewer rows than its rank") {
  const data::Samples samples = waves(1400, 4).train;
  const Design design = design_for(waves(9, 4), "rbf");
  const double gamma = 1e4;
  const Term term = train_exactly(design, with_parameters(design, {gamma, 40}), samples);
  const BoundKernel kernel(*term.kernel, term.values);
  const std::size_t few = 20;
  NystromPreconditioner nystrom;
  nystrom.build({kernel, rows_of(term.centres), rows_of(term.centres)}, gamma,
                {.sizes = {few, samples.size() - few}, .cumulative = false});
  REQUIRE(nystrom.rank() > few);
  Panels capacitance;
  REQUIRE(nystrom.factorize(1, capacitance));
  const flockfit_rows first = slice(rows_of(term.centres), 0, few);
  const Vector x = samples.y.col(0).head(few);
  Vector solved = KernelOperator{kernel, first, first}.times(x) + x / gamma;
  nystrom.apply(1, capacitance, solved);
  CHECK((solved - x).norm() < 0.1 * x.norm());
}

TEST_CASE("each route is taken where it should be") {
  const auto [kernel, rows, parameters, route] = GENERATE(table<std::string, std::size_t, std::vector<double>, Route>({
      {"rbf", 750, {100, 0.02}, Route::iterative},
      {"rbf", 750, {100, 0.7}, Route::iterative},
      {"rbf", 750, {1e6, 40}, Route::iterative},
      {"rbf", 750, {1e9, 0.7}, Route::dual},
      {"rbf", 200, {100, 0.7}, Route::dual},
      {"linear", 750, {100}, Route::primal},
  }));
  CAPTURE(kernel, rows, parameters);
  const data::Dataset dataset = waves(rows, 4);
  const Design design = design_for(dataset, kernel);
  const data::Validation validation = plan(dataset, GENERATE(ValidationMethod::kfold, ValidationMethod::holdout));
  CHECK(Validator(design, dataset.train, validation, Metric::mse).routes(with_parameters(design, parameters)) ==
        std::vector(validation.folds.size(), route));
}

TEST_CASE("iterated scores equal factorized ones all over the box, with repeated rows and an extreme one") {
  data::Dataset dataset = waves(640, 4);
  dataset.train.x.topRows(20) = dataset.train.x.bottomRows(20);
  dataset.train.x(77, 3) = 60;
  const std::string kernel = GENERATE("rbf", "matern");
  const ValidationMethod method =
      GENERATE(ValidationMethod::kfold, ValidationMethod::holdout, ValidationMethod::rolling);
  const Design design = design_for(dataset, kernel);
  const data::Validation validation = plan(dataset, method);
  REQUIRE(plan_scoring(design, dataset.train, validation, Metric::mse).iterates);
  const Validator validator(design, dataset.train, validation, Metric::mse);
  for (const double gamma : {1e-3, 30.0, 1e6}) {
    for (const double sigma : {0.01, 0.5, 5.0, 300.0}) {
      CAPTURE(kernel, method, gamma, sigma);
      const Candidate candidate = with_parameters(design, {gamma, sigma});
      CHECK(validator.score(candidate).value == Approx(factorized_score(validator, candidate)).epsilon(3e-7));
    }
  }
}

TEST_CASE("rolling folds are scored exactly, whether or not a trend changes their scalings") {
  data::Dataset dataset = waves(900, 4);
  dataset.train.x.col(0) += GENERATE(0.0, 20.0) * Vector::LinSpaced(dataset.train.x.rows(), 0, 1);
  const Design design = design_for(dataset, "rbf");
  const Validator validator(design, dataset.train, plan(dataset, ValidationMethod::rolling), Metric::mse);
  const Candidate candidate = with_parameters(design, {GENERATE(10.0, 1e6), 20});
  CHECK(validator.routes(candidate) == std::vector(5, Route::iterative));
  CHECK(validator.score(candidate).value == Approx(factorized_score(validator, candidate)).epsilon(3e-7));
}

TEST_CASE("an iterated score has the same bits on any threads, after any other candidates") {
  const data::Dataset dataset = waves(700, 4);
  const Design design = design_for(dataset, "rbf");
  const std::vector<Candidate> candidates{with_parameters(design, {1e4, 20}),
                                          with_parameters(design, {50, 0.8}),
                                          {{1e5, 5}, {1, 0.5, 0, 1}},
                                          with_parameters(design, {50, 0.01})};
  const auto make = [&] {
    return Validator(design, dataset.train, plan(dataset, ValidationMethod::kfold), Metric::mse);
  };
  const Executor executor(3);
  const Validator shared = make();
  std::vector<double> scores(candidates.size());
  parallel_for(candidates.size(), [&](std::size_t k) { scores[k] = shared.score(candidates[k]).value; });
  const Executor other_executor(1);
  for (std::size_t k = 0; k < candidates.size(); ++k) CHECK(make().score(candidates[k]).value == scores[k]);
}

TEST_CASE("under one scaling, one factor serves rolling folds and many parts") {
  const data::Dataset dataset = waves(150, 3);
  const Design design = design_for(dataset, "rbf");
  const data::Validation validation =
      plan(dataset, GENERATE(ValidationMethod::kfold, ValidationMethod::rolling), false, 12);
  REQUIRE(plan_scoring(design, dataset.train, validation, Metric::mse).shares_factor);
  const Validator validator(design, dataset.train, validation, Metric::mse);
  const Candidate candidate = with_parameters(design, {GENERATE(10.0, 1e6), 3});
  CHECK(validator.score(candidate).value == Approx(factorized_score(validator, candidate)).epsilon(1e-7));
}

TEST_CASE("threads take turns when the memory budget holds one system") {
  const data::Dataset dataset = waves(400, 2);
  const Design design = design_for(dataset, "rbf", {.memory_gb = 0.0015});
  const data::Validation validation = plan(dataset, ValidationMethod::kfold);
  const ScoringPlan tight = plan_scoring(design, dataset.train, validation, Metric::mse);
  CHECK(tight.most_systems == 1);
  CHECK_FALSE(tight.iterates);
  const Executor executor(3);
  const Validator validator(design, dataset.train, validation, Metric::mse);
  CHECK(validator.score(design.start()).value == factorized_score(validator, design.start()));
}
