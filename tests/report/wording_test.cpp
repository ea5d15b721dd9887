#include <cmath>

#include "report/charts/chart.hpp"
#include "report/parts.hpp"
#include "report/verdict.hpp"
#include "support/catch.hpp"

using namespace flockfit::report;

namespace {

using Kind = Baseline::Kind;

Verdict verdict_on(double rmse, std::size_t rows,
                   const std::vector<Baseline>& baselines = {{Kind::mean, {.rmse = 10}}}) {
  return judge({.rmse = rmse}, baselines, rows);
}

}  // namespace

TEST_CASE("a gain that chance could give is no gain") {
  CHECK_FALSE(verdict_on(11, 1000).useful);
  CHECK_FALSE(verdict_on(9.99, 1'000'000).useful);
  CHECK_THAT(verdict_on(9, 12).text, mentions("no better than the mean, as far as 12 test rows can tell"));
  CHECK(verdict_on(9, 200).useful);
  CHECK(verdict_on(5, 12).useful);
  CHECK_THAT(verdict_on(5, 12).text, mentions("50% below that of the mean (10)"));
}

TEST_CASE("a model has to beat the naive forecast, but not an untuned one") {
  CHECK(verdict_on(5, 100, {{Kind::untuned, {.rmse = 4}}, {Kind::mean, {.rmse = 10}}}).useful);
  const Verdict verdict = verdict_on(5, 100, {{Kind::mean, {.rmse = 10}}, {Kind::seasonal_naive, {.rmse = 4}, 24}});
  CHECK_FALSE(verdict.useful);
  CHECK_THAT(verdict.text, mentions("no better than the 24-step seasonal naive forecast"));
  CHECK_THAT(verdict.text, mentions("25% above"));
}

TEST_CASE("the verdict is about the strongest baseline alone") {
  const Verdict verdict = verdict_on(5, 100,
                                     {{Kind::untuned, {.rmse = 1}},
                                      {Kind::naive, {.rmse = std::nan("")}},
                                      {Kind::mean, {.rmse = 10}},
                                      {Kind::ridge, {.rmse = 5}}});
  CHECK(verdict.useful);
  CHECK(verdict.text ==
        "On 100 test rows, the typical error (RMSE) is 5: about that of ridge regression (5), the strongest baseline.");
}

TEST_CASE("a model that is worse than its strongest baseline gets the colour of a warning") {
  const std::vector<Baseline> baselines{
      {Kind::untuned, {.rmse = 1}}, {Kind::mean, {.rmse = 10}}, {Kind::ridge, {.rmse = 5}}};
  CHECK(verdict_on(6, 100, baselines).useful);
  CHECK(verdict_on(6, 100, baselines).trails_baseline);
  CHECK_FALSE(verdict_on(5.01, 100, baselines).trails_baseline);
  CHECK_FALSE(verdict_on(4, 100, baselines).trails_baseline);
}

TEST_CASE("hundreds of parameters take one line") {
  std::vector<Named> parameters{{"gamma", 2}};
  for (int feature = 1; feature <= 300; ++feature) {
    parameters.push_back({"sigma[x" + std::to_string(feature) + "]", feature / 2.0, "sigma"});
  }
  CHECK(parameter_text(parameters) == "gamma = 2, sigma = 0.5 to 150 by feature");
}

TEST_CASE("columns line up under Chinese names, and figures are set flush right") {
  CHECK(TextTable{{{"name", "value"}, {"温度计", "1"}, {"a", "-2.5"}}}.text() ==
        "  name    value\n  温度计      1\n  a        -2.5\n");
  CHECK(figure(12345.678) == "12346");
  CHECK(figure(0.000123456) == "0.0001235");
  CHECK(figure(std::nan("")) == "-");
}

TEST_CASE("evenly spaced positions include both ends") {
  CHECK(evenly_spaced(11, 3) == std::vector<std::size_t>{0, 5, 10});
  CHECK(evenly_spaced(2, 5) == std::vector<std::size_t>{0, 1});
  CHECK(evenly_spaced(0, 5).empty());
}
