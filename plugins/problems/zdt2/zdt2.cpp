#include "../zdt.hpp"

using namespace flockfit::problems;

FLOCKFIT_PLUGIN(zdt<Zdt2>("zdt2",
                          "ZDT2: two objectives with a concave front\n"
                          "f1 = x_1, f2 = g (1 - (f1/g)^2)\n"
                          "g = 1 + 9 mean_{i>1} x_i, with x in [0, 1]^30"))
