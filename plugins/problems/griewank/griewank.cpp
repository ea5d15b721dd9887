#include "../test_function.hpp"

using namespace flockfit::problems;

FLOCKFIT_PLUGIN(test_function<Griewank>("griewank",
                                        "Griewank: a wide bowl with fine ripples that couple the coordinates"))
