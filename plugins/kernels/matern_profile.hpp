#pragma once

#include <flockfit/kernel.hpp>
#include <flockfit/simd.hpp>
#include <string>

namespace flockfit::sdk {

/// A polynomial in s times exp(-s), where s^2 = order q and the order is twice the smoothness.
class Matern {
 public:
  explicit Matern(const Options& options) : order_(2 * options.real("smoothness")) {
    if (order_ != 1 && order_ != 3 && order_ != 5) {
      throw BadInput("its smoothness is " + literal(order_ / 2) + ", but must be 0.5, 1.5 or 2.5");
    }
    linear_ = order_ > 1 ? 1 : 0;
    quadratic_ = order_ > 3 ? 1.0 / 3 : 0;
  }

  [[nodiscard]] simd::Pack value(simd::Pack q) const {
    const simd::Pack s = reach(q);
    return simd::polynomial(s, quadratic_, linear_, 1.0) * simd::exp(s, -1);
  }

  [[nodiscard]] simd::Pack slope(simd::Pack q) const {
    const simd::Pack s = reach(q);
    const simd::Pack decay = simd::exp(s, -1);
    if (order_ == 3) return -1.5 * decay;
    if (order_ == 5) return -5.0 / 6 * (1 + s) * decay;
    // The derivative is undefined at the cusp, but 0 will do: a distance of 0 stays 0 for every width.
    return s > 0 ? -0.5 * decay / s : simd::Pack{};
  }

  [[nodiscard]] std::string formula(const std::string& q) const {
    if (order_ == 1) return "exp(-s), s = sqrt(" + q + ")";
    return order_ == 3 ? "(1 + s) exp(-s), s = sqrt(3 " + q + ")" : "(1 + s + s^2/3) exp(-s), s = sqrt(5 " + q + ")";
  }

  [[nodiscard]] std::string c_body() const {
    const std::string factor = order_ == 1 ? "" : order_ == 3 ? "(1 + s) * " : "(1 + s + s * s / 3) * ";
    return "  const double s = sqrt(" + literal(order_) + " * q);\n  return s > " + literal(farthest) +
           " ? 0 : " + factor + "exp(-s);\n";
  }

 private:
  /// The cap on s. There exp(-s) is already 0, and an infinite s would make the product NaN.
  static constexpr double farthest = 800;

  [[nodiscard]] simd::Pack reach(simd::Pack q) const { return simd::at_most(simd::sqrt(order_ * q), farthest); }

  double order_;
  double linear_;
  double quadratic_;
};

}  // namespace flockfit::sdk
