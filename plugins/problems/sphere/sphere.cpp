#include "../test_function.hpp"

using namespace flockfit::problems;

FLOCKFIT_PLUGIN(test_function<Sphere>("sphere", "Sphere: the sum of squares, the easiest of all"))
