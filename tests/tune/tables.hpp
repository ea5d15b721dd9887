#pragma once

#include <cmath>
#include <functional>
#include <numbers>

#include "base/random.hpp"
#include "tune/plan.hpp"

namespace flockfit::testing {

using Target = std::function<double(const Vector&)>;

inline double wave(const Vector& x) {
  return std::sin(4 * x[0]) + x[1];
}

/// Uniform features, and the target with normal noise of this deviation.
inline data::Samples draw_samples(std::size_t rows, std::size_t features, const Target& target, double noise,
                                  std::uint64_t seed) {
  Random random(seed, "samples");
  data::Samples samples{.x = Matrix::NullaryExpr(rows, features, [&] { return random.uniform(); }),
                        .y = Vector(rows),
                        .offset = Vector::Zero(rows),
                        .rows = data::positions(1, rows + 1)};
  for (std::size_t row = 0; row < rows; ++row) {
    const double size = std::sqrt(-2 * std::log(1 - random.uniform()));
    samples.y(row) = target(samples.x.row(row)) + noise * size * std::cos(2 * std::numbers::pi * random.uniform());
  }
  return samples;
}

inline tune::FitPlan plan_for(const FitSpec& spec, data::Samples train, data::Samples test = {}, bool ordered = false) {
  if (test.size() == 0) test = train.subset({});
  data::Dataset dataset{
      .schema = {.target = "y"}, .train = std::move(train), .test = std::move(test), .ordered = ordered};
  for (Eigen::Index j = 0; j < dataset.train.x.cols(); ++j)
    dataset.schema.features.push_back({"x" + std::to_string(j)});
  return tune::resolve(spec, host::Catalog(),
                       std::make_shared<const std::vector<data::Dataset>>(1, std::move(dataset)));
}

}  // namespace flockfit::testing
