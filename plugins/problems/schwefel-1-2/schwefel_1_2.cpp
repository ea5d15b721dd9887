#include "../test_function.hpp"

using namespace flockfit::problems;

FLOCKFIT_PLUGIN(test_function<Schwefel12>("schwefel-1-2", "Schwefel 1.2: the squares of the running sums"))
