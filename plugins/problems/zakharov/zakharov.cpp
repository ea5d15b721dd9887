#include "../test_function.hpp"

using namespace flockfit::problems;

FLOCKFIT_PLUGIN(test_function<Zakharov>("zakharov",
                                        "Zakharov: a sphere plus the second and fourth power of a weighted sum"))
