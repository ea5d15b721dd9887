#include <flockfit/distance_kernel.hpp>

using namespace flockfit::sdk;

namespace {

struct Exponential {
  static simd::Pack value(simd::Pack q, double scale = 1) { return simd::exp(q, -scale); }
  static simd::Pack slope(simd::Pack q) { return -value(q); }
  static std::string formula(const std::string& q) { return "exp(-" + q + ")"; }
  static std::string c_body() { return "  return exp(-q);\n"; }
};

}  // namespace

FLOCKFIT_PLUGIN(distance_kernel<Exponential, AbsoluteDifference>({
    .name = "laplace",
    .summary = "exp(-sum |x_j - z_j| / sigma): for targets with steps and kinks along single features",
}))
