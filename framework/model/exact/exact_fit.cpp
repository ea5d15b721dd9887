#include "model/exact/exact_fit.hpp"

#include <cmath>
#include <limits>

namespace flockfit::model {

double ExactFit::evidence() const {
  const auto n = static_cast<double>(solution_.alpha.size());
  // A constant target has no misfit at all.
  return ((n - 1) * std::log(std::max(misfit_, std::numeric_limits<double>::min())) + log_determinant()) / n;
}

double log_determinant_of(const numerics::Panels<double>& factor) {
  double sum = 0;
  for (std::size_t i = 0; i < factor.rows(); ++i) sum += std::log(factor(i, i));
  return 2 * sum;
}

}  // namespace flockfit::model
