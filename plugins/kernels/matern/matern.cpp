#include <flockfit/distance_kernel.hpp>

#include "../matern_profile.hpp"

using namespace flockfit::sdk;

FLOCKFIT_PLUGIN(distance_kernel<Matern>({
    .name = "matern",
    .summary = "Matern, (1 + s) exp(-s) with s = sqrt(3) |x - z| / sigma: for targets that are rougher than rbf's",
    .citation = "Rasmussen and Williams (2006), Gaussian Processes for Machine Learning, section 4.2",
    .options = {real("smoothness", 1.5, {0.5, 2.5}, "0.5 (rough), 1.5 or 2.5 (smooth)")},
}))
