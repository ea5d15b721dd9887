#include "../test_function.hpp"

using namespace flockfit::problems;

FLOCKFIT_PLUGIN(test_function<Levy>("levy", "Levy: many local minima of unequal depth", "2.0"))
