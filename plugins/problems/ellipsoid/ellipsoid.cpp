#include "../test_function.hpp"

using namespace flockfit::problems;

FLOCKFIT_PLUGIN(test_function<Ellipsoid>("ellipsoid",
                                         "Ellipsoid: squares whose weights rise evenly in ratio from 1 to a million"))
