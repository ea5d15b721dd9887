#pragma once

#include <limits>
#include <vector>

#include "base/json.hpp"
#include "data/matrix.hpp"
#include "data/options.hpp"

namespace flockfit::data {

/// A missing value becomes `fill`. Then x becomes (yeo_johnson(x, power) - centre) / spread.
struct ColumnScaling {
  double fill = 0;
  /// 1 changes nothing.
  double power = 1;
  double centre = 0;
  double spread = 1;
  /// The training range of a transformed column. Far outside it, the transform is limited: see `tame_yeo_johnson`.
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  [[nodiscard]] double operator()(double value) const;
};

using Scaling = std::vector<ColumnScaling>;

/// Learns each column's scaling from these rows and no others.
[[nodiscard]] Scaling learn_scaling(Scale scale, const Matrix& x);

[[nodiscard]] Matrix scaled(const Scaling& scaling, const Matrix& x);

void to_json(Json& json, const ColumnScaling& scaling);
void from_json(const Json& json, ColumnScaling& scaling);

}  // namespace flockfit::data
