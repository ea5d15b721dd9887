#pragma once

#include <optional>

#include "data/series/sampling.hpp"
#include "data/series/series.hpp"
#include "report/backtest_result.hpp"
#include "study/job.hpp"

namespace flockfit::study {

/// Forecasts from consecutive origins, by origin and then by step.
struct Stretch {
  std::vector<data::Leap> leaps;
  std::vector<double> predicted;
  std::vector<double> half_widths;
  /// If the stretch reaches the series' end, the model that has learned up to there.
  std::optional<model::Model> last_model;
};

/// The part of a backtest that one search serves.
class Period {
 public:
  /// Searches, scales and trains on the window that ends before the target's value `cut`.
  Period(const Context& context, const data::Series& series, std::size_t cut, std::size_t window);

  /// If so, it can do nothing else.
  [[nodiscard]] bool was_interrupted() const { return !form_.is_series(); }

  [[nodiscard]] const report::Retuning& retuning() const { return retuning_; }
  [[nodiscard]] const Notes& warnings() const { return warnings_; }

  /// Forecasts from the origin before each of the values `first` to `end`, learning each value after its forecast.
  /// It starts from a factorization of its own, so stretches can run side by side. An interrupt cuts it short.
  [[nodiscard]] Stretch slide(std::size_t first, std::size_t end) const;

 private:
  [[nodiscard]] data::Samples kept_samples(std::span<const data::Leap> leaps) const;

  const data::Series* series_;
  std::size_t cut_;
  std::size_t window_;
  data::Schema form_;
  model::Design design_;
  model::Candidate candidate_;
  model::Model model_;
  report::Retuning retuning_;
  Notes warnings_;
};

}  // namespace flockfit::study
