#include "../test_function.hpp"

using namespace flockfit::problems;

FLOCKFIT_PLUGIN(test_function<Ackley>("ackley", "Ackley: a narrow funnel in a nearly flat, rippled plain"))
