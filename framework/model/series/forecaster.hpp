#pragma once

#include <functional>

#include "data/series/layout.hpp"
#include "model/model.hpp"

namespace flockfit::model {

/// Forecasts the steps after a history's last value. Beyond the horizon, its own forecasts serve as history.
class Forecaster {
 public:
  /// `model` is of a series. It and the history must outlive this. Throws InputError if the history, which messages
  /// call `file`, is too short for the lags or lacks a value that has to be known in advance.
  Forecaster(const Model& model, const data::History& history, std::size_t steps, const std::string& file);

  [[nodiscard]] data::TimeIndex origin() const { return origin_; }
  [[nodiscard]] const Vector& predicted() const { return predicted_; }

  /// The intervals are conformal within the horizon, and widened beyond it by simulating how
  /// errors feed back through the lags.
  [[nodiscard]] Bounded with_intervals(double level) const;

  /// A warning if most lags at the origin are missing.
  [[nodiscard]] Notes warnings() const;

 private:
  /// Simulates `count` recursive forecasts, one in each column. `error(path, step)` is added to each value, where the
  /// step counts from 1 in each horizon. `inputs` receives a single forecast's rows within the horizon.
  [[nodiscard]] Matrix paths(const Model& model, std::size_t count,
                             const std::function<double(std::size_t, std::size_t)>& error,
                             Matrix* inputs = nullptr) const;
  [[nodiscard]] Vector typical_half_widths(double level) const;

  const Model* model_;
  const data::SeriesLayout* layout_;
  const data::History* history_;
  std::size_t steps_;
  data::TimeIndex origin_;
  data::History start_;
  Matrix inputs_;
  Vector predicted_;
};

}  // namespace flockfit::model
