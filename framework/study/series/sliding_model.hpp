#pragma once

#include "model/model.hpp"
#include "model/sliding_fit.hpp"

namespace flockfit::study {

/// A model that goes on learning with its parameters and scaling fixed.
class SlidingModel {
 public:
  /// The model's centres are its training rows. For a series it keeps the samples of the last `window` times; 0 keeps
  /// all.
  SlidingModel(model::Model model, std::size_t window);

  /// `x` has the model's columns. `times` is empty unless this is a series.
  void learn(const Matrix& x, const Vector& y, const std::vector<double>& times);

  [[nodiscard]] const model::Regressor& regressor() const { return fit_.regressor(); }

  /// With this schema, which for a series remembers the latest rows.
  [[nodiscard]] model::Model model(data::Schema schema) const;

 private:
  model::Model model_;
  std::size_t window_;
  model::SlidingFit fit_;
};

}  // namespace flockfit::study
