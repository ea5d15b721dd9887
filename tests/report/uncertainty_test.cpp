#include "report/uncertainty.hpp"

#include <cmath>

#include "base/random.hpp"
#include "support/catch.hpp"

using namespace flockfit;

TEST_CASE("the limits of a headline hold the true figure about nine times in ten, even if rows come in groups") {
  constexpr std::size_t draws = 400;
  const std::size_t copies = GENERATE(1, 5);
  const bool classes = GENERATE(false, true);
  Random random(2, "limits");
  const auto normal = [&] {
    return std::sqrt(-2 * std::log(1 - random.uniform())) * std::cos(6.2831853 * random.uniform());
  };
  const std::size_t rows = 30 * copies;
  double held = 0;
  double held_r2 = 0;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    data::Samples test{.y = Matrix::Zero(rows, classes ? 2 : 1), .offset = Vector::Zero(rows)};
    Vector losses(rows);
    for (std::size_t first = 0; first < rows; first += copies) {
      const double error = normal();
      test.y.middleRows(first, copies).setConstant(normal() + error);
      losses.segment(first, copies).setConstant(classes ? random.uniform() < 0.2 : error * error);
      test.groups.insert(test.groups.end(), copies, first);
    }
    const auto [headline, r2, is_large] = report::uncertainty_of(test, false, losses).value_or(report::Uncertainty{});
    const double truth = classes ? 0.2 : 1;
    held += headline.low < truth && truth < headline.high;
    held_r2 += r2.low < 0.5 && 0.5 < r2.high;
  }
  CHECK(std::abs(held / draws - 0.9) < 0.05);
  CHECK((classes || std::abs(held_r2 / draws - 0.9) < 0.05));
}
