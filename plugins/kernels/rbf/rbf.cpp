#include <flockfit/distance_kernel.hpp>

using namespace flockfit::sdk;

namespace {

struct Gaussian {
  static simd::Pack value(simd::Pack q, double scale = 1) { return simd::exp(q, -0.5 * scale); }
  static simd::Pack slope(simd::Pack q) { return -0.5 * value(q); }
  static std::string formula(const std::string& q) { return "exp(-0.5 " + q + ")"; }
  static std::string c_body() { return "  return exp(-0.5 * q);\n"; }

  static std::string equivalents(double sigma) {
    return "LS-SVMlab: sig2 = " + literal(sigma * sigma) +
           "\nscripts with exp(-d^2 / sig2): sig2 = " + literal(2 * sigma * sigma) +
           "\nLIBSVM and scikit-learn, exp(-g d^2): g = " + literal(0.5 / (sigma * sigma));
  }
};

}  // namespace

FLOCKFIT_PLUGIN(distance_kernel<Gaussian>({
    .name = "rbf",
    .summary = "Gaussian radial basis function, exp(-|x - z|^2 / (2 sigma^2)): for smooth targets",
}))
