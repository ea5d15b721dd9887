// The evidence of blocks and of classes, the prior, and weights on rows.
#include "model/toy.hpp"
#include "model/validator.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::model;
using namespace flockfit::model::toy;

namespace {

data::Dataset in_classes(std::size_t rows, std::size_t count) {
  const data::Samples samples = waves(rows, 3).train;
  std::vector<double> classes(rows);
  std::ranges::transform(samples.y.col(0), classes.begin(),
                         [&](double y) { return static_cast<std::size_t>(y) % count; });
  return dataset_of(samples.x, data::indicators_of(classes, count));
}

void check_gradient(const Validator& validator, const Candidate& candidate, double tolerance) {
  const Score score = validator.score_with_gradient(candidate);
  for (std::size_t k = 0; k < candidate.parameters.size(); ++k) {
    const double step = 1e-4 * candidate.parameters[k];
    Candidate above = candidate;
    Candidate below = candidate;
    above.parameters[k] += step;
    below.parameters[k] -= step;
    const double slope = (validator.score(above).value - validator.score(below).value) / (2 * step);
    CHECK(score.gradient[k] == Approx(slope).epsilon(tolerance).margin(1e-7));
  }
}

}  // namespace

TEST_CASE("gradients equal finite differences with blocks, classes, a prior and weights") {
  const bool classifies = GENERATE(false, true);
  const Metric metric = GENERATE(Metric::evidence, Metric::mse, Metric::log_loss);
  if (metric == Metric::log_loss && !classifies) return;
  data::Dataset dataset = classifies ? in_classes(90, 5) : waves(90, 3);
  if (GENERATE(false, true)) dataset.train.weights = Vector::LinSpaced(90, 0.2, 1.8);
  // The temperature is fitted to rows of equal weight, so its own slope vanishes only for those.
  if (metric == Metric::log_loss && dataset.train.weights.size() > 0) return;
  Design design = design_for(dataset, "each");
  design.prior = 2;
  design.block_rows = 30;
  CAPTURE(classifies, metric, dataset.train.weights.size());
  check_gradient({design, dataset.train, plan(dataset, ValidationMethod::kfold), metric},
                 with_parameters(design, {20, 0.7, 1.5, 4}), metric == Metric::log_loss ? 2e-3 : 1e-5);
}

TEST_CASE("the evidence of two equal blocks is that of one, but for the logarithm of twice the misfit") {
  const data::Dataset one = waves(40, 3);
  const data::Dataset two = dataset_of(one.train.x.replicate(2, 1), one.train.y.replicate(2, 1));
  Design design = design_for(one, "rbf");
  design.block_rows = 40;
  const auto evidence = [&](const data::Dataset& dataset) {
    return Validator(design, dataset.train, {}, Metric::evidence).score(design.start()).value;
  };
  CHECK(evidence(two) == Approx(evidence(one) + std::log(2) * 39 / 40).epsilon(1e-10));
}

TEST_CASE("the prior costs nothing for equal widths, and its precision times their squared log deviations otherwise") {
  const data::Dataset dataset = waves(50, 3);
  const Design flat = design_for(dataset, "each");
  Design design = flat;
  design.prior = 3;
  const auto cost = [&](const std::vector<double>& parameters) {
    const auto score = [&](const Design& of) {
      return Validator(of, dataset.train, {}, Metric::evidence).score(with_parameters(of, parameters)).value;
    };
    return 50 * (score(design) - score(flat));
  };
  CHECK(cost({10, 2, 2, 2}) == Approx(0).margin(1e-10));
  CHECK(cost({10, std::exp(-1), 1, std::exp(1)}) == Approx(6));
}

TEST_CASE("a row of weight 2 counts as two rows") {
  const ModelOptions options{.exact_rows = GENERATE(0U, 100U)};
  data::Dataset weighted = waves(600, 2);
  Design design = design_for(weighted, "rbf", options);
  design.inputs = std::make_shared<const data::InputMap>(design.inputs_for(weighted.train.x));
  Indices rows = data::positions(0, 600);
  weighted.train.weights = Vector::Ones(600);
  for (std::size_t row = 0; row < 200; ++row) weighted.train.weights[rows.emplace_back(row)] = 2;
  data::Samples doubled = weighted.train.subset(rows);
  doubled.weights.resize(0);
  const auto predictions = [&](const data::Samples& samples) {
    return train(design, design.start(), samples, {}, {}, 0).term.predict(weighted.train.x);
  };
  CHECK((predictions(weighted.train) - predictions(doubled)).cwiseAbs().maxCoeff() < 1e-4);
}

TEST_CASE("many classes are solved as each would be alone") {
  const data::Dataset dataset = in_classes(GENERATE(7, 48, 101), GENERATE(4, 9, 53));
  const Design design = design_for(dataset, "rbf");
  const Term together = train_exactly(design, design.start(), dataset.train);
  data::Samples one = dataset.train;
  for (Eigen::Index j = 0; j < dataset.train.y.cols(); j += 3) {
    one.y = dataset.train.y.col(j);
    CHECK((train_exactly(design, design.start(), one).alpha - together.alpha.col(j)).norm() < 1e-9);
  }
}
