#pragma once

#include "model/model.hpp"
#include "model/sliding_fit.hpp"

namespace flockfit::study {

/// A model that goes on learning with its parameters and scaling fixed.
class SlidingModel {
 public:
  /// Each term's centres must be the training rows. A series keeps the samples of its last `window` times; 0 keeps all.
  SlidingModel(model::Model model, std::size_t window);

  /// `x` has the model's columns. `times` is empty unless this is a series.
  void learn(const Matrix& x, const Vector& y, const std::vector<double>& times);

  [[nodiscard]] Matrix predict(const Matrix& x) const;

  /// The model as it is now. For a series, `schema` brings the latest rows.
  [[nodiscard]] model::Model model(data::Schema schema) const;

 private:
  model::Model model_;
  std::size_t window_;
  /// One for each term. The terms are moved here from `model_`.
  std::vector<model::SlidingFit> fits_;
};

}  // namespace flockfit::study
