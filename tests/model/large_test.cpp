// Training beyond model.exact_rows, which these tests lower.
#include "support/catch.hpp"
#include "toy.hpp"

using namespace flockfit;
using namespace flockfit::model;
using namespace flockfit::model::toy;

namespace {

/// A checkerboard of hills, with noise whose standard deviation is 0.1.
data::Dataset ripples(std::size_t rows, double frequency, std::uint64_t seed = 0) {
  Random random(seed, "ripples");
  const Matrix x = Matrix::NullaryExpr(rows, 2, [&] { return random.uniform(); });
  const Vector noise = Vector::NullaryExpr(rows, [&] { return 0.1 * std::sqrt(12) * (random.uniform() - 0.5); });
  return dataset_of(x, Vector(50 + (frequency * x.array()).sin().rowwise().prod() + noise.array()));
}

double rms(const Matrix& errors) {
  return errors.norm() / std::sqrt(errors.size());
}

}  // namespace

TEST_CASE("an approximation predicts as well as the exact model, and its held-out errors are honest") {
  const auto [frequency, sigma, has_cells] = GENERATE(table<double, double, bool>({{5, 4, false}, {45, 0.35, true}}));
  const bool ordered = GENERATE(false, true);
  CAPTURE(frequency, ordered);
  data::Dataset dataset = ripples(2400, frequency);
  const data::Samples fresh = ripples(1000, frequency, 1).train;
  const Design design = design_for(dataset, "matern", {.memory_gb = 0.011});
  const Candidate candidate = with_parameters(design, {100, sigma});
  const data::Validation validation = plan(dataset, ordered ? ValidationMethod::rolling : ValidationMethod::kfold);
  const Indices wanted = ordered ? data::positions(1200, 2400) : data::subsample(dataset.train.size(), 300, 0);
  const Trained trained = train(design, candidate, dataset.train, validation, wanted, 0);
  CHECK(!trained.term.is_exact);
  CHECK(trained.term.cells.list.empty() != has_cells);
  CHECK(trained.held_out.method == ValidationMethod::holdout);
  REQUIRE(trained.held_out.rows == (ordered ? validation.folds.back().held : wanted));

  const Term exact = train_exactly(design_for(dataset, "matern"), candidate, dataset.train);
  const double error = rms(fresh.y - trained.term.predict(fresh.x));
  CHECK(error < 1.05 * rms(fresh.y - exact.predict(fresh.x)));
  CHECK(rms(trained.held_out.residuals) == Approx(error).epsilon(0.2));

  // The held-out targets have no part in their predictions, nor in the choice of the rank and the corrections.
  dataset.train.y(trained.held_out.rows, 0).array() += 30;
  const Trained moved = train(design, candidate, dataset.train, validation, wanted, 0);
  CHECK(rms(moved.held_out.residuals.array() - 30 - trained.held_out.residuals.array()) < 1e-8);
  CHECK(rms(moved.fitted - trained.fitted) > 1);
}

TEST_CASE("an approximation holds out whole groups, and keeps most rows to learn from") {
  data::Dataset dataset = ripples(600, 5);
  const std::size_t groups = GENERATE(2, 40);
  for (std::size_t row = 0; row < 600; ++row) dataset.train.groups.push_back(row % groups);
  const Design design = design_for(dataset, "rbf", {.exact_rows = 100});
  const Indices rows =
      train(design, design.start(), dataset.train, plan(dataset, ValidationMethod::holdout), data::positions(0, 600), 0)
          .held_out.rows;
  CHECK(rows.size() == (groups == 2 ? 300 : 120));
  CHECK(with_their_groups(dataset.train, rows) == rows);
}
