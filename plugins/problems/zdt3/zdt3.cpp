#include "../zdt.hpp"

namespace {

double h(double f1, double g) {
  return 1 - std::sqrt(f1 / g) - f1 / g * std::sin(10 * std::numbers::pi * f1);
}

}  // namespace

FLOCKFIT_PLUGIN(flockfit::problems::zdt<h>("zdt3", "ZDT3: two objectives with a front in five pieces"))
