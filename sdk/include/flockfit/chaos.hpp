// Chaotic maps, which many papers use in place of uniform random numbers.
#pragma once

#include <flockfit/random.hpp>

namespace flockfit::sdk::chaos {

/// Takes a number between 0 and 1 to the next.
using Map = double (*)(double);

/// Its numbers crowd towards 0 and 1.
inline double logistic(double z) {
  return 4 * z * (1 - z);
}

/// Its numbers are uniform. With the peak at 0.5, each step would shift a bit out, and the orbit would soon be 0.
inline double tent(double z) {
  return z < 0.7 ? z / 0.7 : (1 - z) / 0.3;
}

/// A map's numbers, from a random first one.
class Orbit {
 public:
  explicit Orbit(Map map) : map_(map) {}

  /// Between 0 and 1. An orbit that rounding has brought to either would stay at 0, and so starts afresh.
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
