#include "../zdt.hpp"

using namespace flockfit::problems;

FLOCKFIT_PLUGIN(zdt<Zdt1>("zdt1",
                          "ZDT1: two objectives with a convex front\n"
                          "f1 = x_1, f2 = g (1 - sqrt(f1/g))\n"
                          "g = 1 + 9 mean_{i>1} x_i, with x in [0, 1]^30"))
