#pragma once

#include "model/model.hpp"
#include "model/sliding_fit.hpp"

namespace flockfit::model {

/// A model that is updated with new rows, while its hyperparameters and scaling stay fixed.
class SlidingModel {
 public:
  /// The model must hold its training rows. A series keeps the samples of its last `window` times; 0 keeps all.
  SlidingModel(Model model, std::size_t window);

  /// The samples have the model's columns.
  void learn(const data::Samples& samples);

  /// The lowest value that it predicts now.
  [[nodiscard]] double floor() const { return model_.bounds.low; }

  /// As `Model::predict`.
  [[nodiscard]] Matrix predict(const Matrix& x, const Vector& offsets = {}) const;

  /// Throws Unsolvable unless the model satisfies its equations.
  void verify() const {
    for (const SlidingFit& fit : fits_) fit.verify();
  }

  /// The current model. For a series, `schema` supplies the recent history.
  [[nodiscard]] Model model(data::Schema schema) const;

 private:
  Model model_;
  std::size_t window_;
  /// One for each term. The terms are moved here from `model_`.
  std::vector<SlidingFit> fits_;
};

}  // namespace flockfit::model
