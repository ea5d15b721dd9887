#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data/scaling.hpp"
#include "host/kernel.hpp"
#include "model/large/cells.hpp"

namespace flockfit::model {

/// A trained LS-SVM: f(x) = sum of alpha_i K(scaled x, centre_i), plus the bias. It knows the kept columns only.
struct Regressor {
  std::shared_ptr<const host::Kernel> kernel;
  double gamma = 1;
  /// For each of the kernel's parameters: one number, or one for each column.
  std::vector<std::vector<double>> values;
  /// With the features' weights folded into the spreads.
  data::Scaling scaling;
  /// Scaled.
  Matrix centres;
  Vector alpha;
  double bias = 0;
  /// Added to f, in some models of large tables.
  Cells cells;

  /// `x` is not scaled, and has the kept columns. A row's result does not depend on the other rows or on threads.
  [[nodiscard]] Vector predict(const Matrix& x) const;

  /// The kernel's formula with these values. Further lines may give other tools' spellings.
  [[nodiscard]] std::string formula() const;
};

}  // namespace flockfit::model
