// Chaotic maps, which many papers use in place of uniform random numbers.
#pragma once

#include <flockfit/random.hpp>

namespace flockfit::sdk::chaos {

/// A function from (0, 1) to [0, 1], which is iterated.
using Map = double (*)(double);

/// The logistic map with r = 4. Its values cluster near 0 and 1.
inline double logistic(double z) {
  return 4 * z * (1 - z);
}

/// The skew tent map, whose values are uniform. The symmetric one loses a bit in each step, and soon reaches 0.
inline double tent(double z) {
  return z < 0.7 ? z / 0.7 : (1 - z) / 0.3;
}

/// The sequence of a map's iterates, from a random starting value.
class Orbit {
 public:
  explicit Orbit(Map map) : map_(map) {}

  /// In (0, 1). If rounding gives exactly 0 or 1, the orbit would stay at 0, so it restarts from a random value.
  double next(Random& random) {
    z_ = map_(z_);
    while (!(z_ > 0 && z_ < 1)) z_ = random.uniform();
    return z_;
  }

 private:
  Map map_;
  double z_ = 0;
};

}  // namespace flockfit::sdk::chaos
