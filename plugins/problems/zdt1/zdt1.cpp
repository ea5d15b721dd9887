#include "../zdt.hpp"

namespace {

double h(double f1, double g) {
  return 1 - std::sqrt(f1 / g);
}

}  // namespace

FLOCKFIT_PLUGIN(flockfit::problems::zdt<h>("zdt1", "ZDT1: two objectives with a convex front"))
