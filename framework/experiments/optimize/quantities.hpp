#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace flockfit::experiments {

/// What one model adds to a row of quantities.
struct ModelPart {
  const model::Model* model = nullptr;
  /// The position of each of its features among the inputs.
  Indices inputs;
  /// The position of its target, or of its first class's probability.
  std::size_t first_output = 0;
  /// Its training rows, or the sample of them that it holds, with a column for each of its features.
  Matrix rows;
  /// For each of those, the target or the position of the class. NaN if the model does not hold it.
  Vector actual;
};

/// The models as one function. A setting has a value for each input, which for a category is the position of a level.
/// A row of quantities is a setting followed by every model's outputs.
struct Quantities {
  /// The models must outlive it. Throws InputError if they cannot be used together.
  explicit Quantities(std::span<const model::Model> models);

  std::vector<data::Feature> inputs;
  /// One for each quantity. That of a category is empty, since no sum can hold it.
  std::vector<std::string> names;
  /// For each quantity, what training saw.
  std::vector<Range> extents;
  std::vector<ModelPart> parts;
  /// The first model's rows as settings, followed by each model's `actual`. What another model adds is NaN unless it
  /// has the same row.
  Matrix real_rows;

  /// The columns that this model takes, for these settings.
  [[nodiscard]] Matrix columns_for(const ModelPart& part, const Matrix& settings) const;
  [[nodiscard]] Matrix of(const Matrix& settings) const;
};

}  // namespace flockfit::experiments
