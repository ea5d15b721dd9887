#pragma once

#include <string>

#include "model/model.hpp"

namespace flockfit::model {

/// Counts the rows of a stream that are far outside a model's training data: some feature lies beyond the range that
/// training saw by more than half of that range, either as it is given or as some term's input map scales it.
class ExtrapolationWatch {
 public:
  /// `model` must outlive it.
  explicit ExtrapolationWatch(const Model& model);

  /// Takes the next rows, not scaled. Returns a warning about the stream's first far row, if that is among them.
  [[nodiscard]] Notes look_at(const Matrix& x);

  /// A warning with the count, if more than one row was far outside.
  [[nodiscard]] Notes total() const;

 private:
  const Model* model_;
  /// For each column, the unscaled values that are not far outside.
  std::vector<Range> near_;
  std::size_t rows_ = 0;
  std::size_t far_rows_ = 0;
};

}  // namespace flockfit::model
