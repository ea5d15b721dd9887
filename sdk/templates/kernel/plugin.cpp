// The rational quadratic kernel. Replace the formula with your own, which must be symmetric and positive semidefinite.
// <flockfit/kernel.hpp> lists what else a kernel can offer. For a function of distance alone,
// <flockfit/distance_kernel.hpp> brings vector code, gradients, a width per feature and export to C.
#include <cmath>
#include <flockfit/kernel.hpp>

using namespace flockfit::sdk;

namespace {

struct MyKernel {
  explicit MyKernel(const KernelTask& task) {
    const double distance = task.spread * std::sqrt(static_cast<double>(task.columns));
    parameters = {{.name = "sigma", .low = distance / 100, .high = distance * 100, .start = distance},
                  {.name = "alpha", .low = 0.1, .high = 100, .start = 1}};
  }

  /// What the search tunes, with default ranges.
  std::vector<Parameter> parameters;

  /// Many threads call this at once.
  [[nodiscard]] double entry(Values values, Row x, Row z) const {
    const double sigma = values[0][0];
    const double alpha = values[1][0];
    double squared_distance = 0;
    for (std::size_t j = 0; j < x.size(); ++j) squared_distance += (x[j] - z[j]) * (x[j] - z[j]);
    return std::pow(1 + squared_distance / (2 * alpha * sigma * sigma), -alpha);
  }

  [[nodiscard]] std::string formula(Values, std::size_t) const { return "(1 + |x - z|^2 / (2 alpha sigma^2))^-alpha"; }
};

}  // namespace

FLOCKFIT_PLUGIN(kernel<MyKernel>({
    .name = "@NAME@",
    .summary = "Rational quadratic: a blend of Gaussians of many widths",
}))
