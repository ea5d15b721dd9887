#include "solve/conditioning.hpp"

#include <cmath>
#include <limits>

#include "solve/costs.hpp"

namespace flockfit::solve {

double Conditioning::single_precision_cost(double rows) const {
  // A rough kernel's own eigenvalues keep the system well conditioned, however large gamma is.
  constexpr double rough = 0.1;
  constexpr double stiffest = 2e5;
  const bool is_rough = residual_share > rough && stiffness < 10 * stiffest;
  const double rounded = is_rough ? 1 : stiffness * std::sqrt(first_share);
  if (!(rounded < stiffest)) return std::numeric_limits<double>::infinity();
  return cost::single_precision(rows, rounded) - cost::fixed_point_gain(rows, stiffness * first_share);
}

numerics::Rounding Conditioning::rounding(double rows) const {
  // A step in float multiplies the residual by about 7e-7 times the stiffness, so up to here two steps do.
  constexpr double mild = 700;
  constexpr double hardly_less = 0.8;
  const bool double_helps = stiffness > mild && first_share < hardly_less;
  return {.begins_in_double = double_helps,
          .in_fixed_point = cost::fixed_point_gain(rows, stiffness * first_share) > 0};
}

bool Conditioning::is_too_stiff() const {
  return !std::isnormal(stiffness) || stiffness < 0 || stiffness > 1e7;
}

}  // namespace flockfit::solve
