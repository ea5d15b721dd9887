#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/input_map.hpp"
#include "host/kernel.hpp"
#include "model/large/cells.hpp"
#include "model/target_map.hpp"

namespace flockfit::model {

/// A trained LS-SVM with k outputs: f(x) = sum of alpha_i K(scaled x, centre_i), plus the bias.
struct Term {
  /// Its factor in a model's sum. The functions below leave it out.
  double weight = 1;
  std::shared_ptr<const host::Kernel> kernel;
  double gamma = 1;
  /// For each of the kernel's parameters: one number, or one for each column.
  std::vector<std::vector<double>> values;
  /// The features' weights are folded into its spreads.
  data::InputMap inputs;
  /// Scaled.
  Matrix centres;
  /// A row for each centre, and a column for each output.
  Matrix alpha;
  /// One for each output.
  Vector bias;
  /// Local models of the residuals, which are added to f. Only some terms of large tables have them.
  Cells cells;
  TargetMap output;
  /// Whether the centres are the training rows, in their order.
  bool is_exact = true;

  /// f, where `x` is not scaled and has the kept columns. A row's result does not depend on the other rows or on
  /// threads.
  [[nodiscard]] Matrix evaluate(const Matrix& x) const;

  /// f, taken back to the target's scale.
  [[nodiscard]] Matrix predict(const Matrix& x) const { return output.backward(evaluate(x)); }

  /// The kernel's formula with these values. Further lines may give other tools' spellings.
  [[nodiscard]] std::string formula() const;

  /// If f is linear in the scaled columns, its coefficients: a column for each output.
  [[nodiscard]] std::optional<Matrix> linear_weights() const;
};

}  // namespace flockfit::model
