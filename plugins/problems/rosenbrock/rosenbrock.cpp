#include "../test_function.hpp"

using namespace flockfit::problems;

FLOCKFIT_PLUGIN(test_function<Rosenbrock>("rosenbrock", "Rosenbrock: a long curved valley", "2.0"))
