#include "../zdt.hpp"

namespace {

double h(double f1, double g) {
  return 1 - (f1 / g) * (f1 / g);
}

}  // namespace

FLOCKFIT_PLUGIN(flockfit::problems::zdt<h>("zdt2", "ZDT2: two objectives with a concave front"))
