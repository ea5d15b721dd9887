#include "../test_function.hpp"

using namespace flockfit::problems;

FLOCKFIT_PLUGIN(test_function<Rastrigin>("rastrigin", "Rastrigin: a sphere under a regular field of local minima"))
