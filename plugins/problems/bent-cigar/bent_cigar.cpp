#include "../test_function.hpp"

using namespace flockfit::problems;

FLOCKFIT_PLUGIN(test_function<BentCigar>("bent-cigar",
                                         "Bent cigar: one narrow valley, a million times flatter along than across"))
