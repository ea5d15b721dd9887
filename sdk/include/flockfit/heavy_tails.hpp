// Heavy-tailed distributions, for steps that are mostly short and now and then very long.
#pragma once

#include <cmath>
#include <flockfit/random.hpp>
#include <numbers>

namespace flockfit::sdk {

/// The Cauchy distribution with median 0 and quartiles -1 and 1.
inline double cauchy(Random& random) {
  return std::tan(std::numbers::pi * (random.uniform() - 0.5));
}

/// Steps of a Lévy flight by Mantegna's method, for an index `beta` between 0 and 2. Many papers scale them by 0.01.
class LevyFlight {
 public:
  explicit LevyFlight(double beta = 1.5)
      : exponent_(1 / beta),
        sigma_(std::pow(std::tgamma(1 + beta) * std::sin(std::numbers::pi * beta / 2) /
                            (std::tgamma((1 + beta) / 2) * beta * std::pow(2, (beta - 1) / 2)),
                        exponent_)) {}

  double step(Random& random) const {
    const double u = sigma_ * random.normal();
    double v = 0;
    while (v == 0) v = random.normal();
    return u / std::pow(std::abs(v), exponent_);
  }

 private:
  double exponent_;
  double sigma_;
};

}  // namespace flockfit::sdk
