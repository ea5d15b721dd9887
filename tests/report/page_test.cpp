#include "report/page.hpp"

#include "base/random.hpp"
#include "model/toy.hpp"
#include "support/catch.hpp"
#include "tune/results.hpp"

using namespace flockfit;

TEST_CASE("a page stays small however many rows and evaluations there are, and keeps the worst error") {
  constexpr Eigen::Index rows = 100'000;
  const auto shared = std::make_shared<data::Dataset>(model::toy::waves(20, 2));
  data::Dataset& dataset = *shared;
  const model::Design design = model::toy::design_for(dataset, "rbf");
  tune::FitResult result{.dataset = shared};
  result.model = {.schema = dataset.schema, .terms = {train_exactly(design, design.start(), dataset.train)}};

  const Vector actual = Vector::LinSpaced(rows, 0, 1);
  dataset.train = dataset.test = {.y = actual, .offset = Vector::Zero(rows)};
  dataset.ordered = true;
  result.train_predicted = result.test_predicted = actual * 1.01;
  result.test_predicted[12'345] = 98765.4321;

  Random random(1, "page");
  result.search.parameters = {{"gamma", 0.5}, {"sigma", 0.5}};
  result.search.evaluations = {.parameters = {"gamma", "sigma"}, .trials = {"rbf"}, .stages = {"pso"}};
  for (std::uint32_t index = 0; index < 50'000; ++index) {
    result.search.evaluations.list.push_back({0, index / 10, 1, random.uniform()});
    for (int parameter = 0; parameter < 2; ++parameter) result.search.evaluations.values.push_back(random.uniform());
  }
  result.search.landscape = {.x = {"gamma", 0, 1}, .y = {"sigma", 0, 1}};

  const std::string html = report::page(result);
  CHECK(html.size() < 1'500'000);
  CHECK(html.find("98765.4321") != std::string::npos);
}
