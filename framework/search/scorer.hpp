#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/stopwatch.hpp"
#include "search/context.hpp"
#include "search/objective.hpp"

namespace flockfit::search {

/// A time limit that runs from its creation. 0 seconds is no limit.
struct Deadline {
  double seconds = 0;
  Stopwatch watch;

  [[nodiscard]] bool passed() const { return seconds > 0 && watch.seconds() >= seconds; }
};

/// Scores batches of points, from the journal, on this process's threads or on other ranks.
class Scorer {
 public:
  /// The result for a batch. Only its first `count` points have scores.
  struct Scores {
    std::size_t count = 0;
    /// Why the others have none.
    std::optional<Stop> stopped_by;
    /// `Objective::width` for each point. A failed point has infinity throughout.
    std::vector<double> values;
    std::vector<double> gradients;
  };

  /// A score that takes less time is not recorded, since computing it again is quicker than looking it up.
  static constexpr double usual_seconds_worth_recording = 5e-6;

  Scorer(const Objective& objective, std::string_view name, Services services,
         double seconds_worth_recording = usual_seconds_worth_recording);

  /// An estimate that sets the block size and whether scores are recorded. No result may depend on it.
  [[nodiscard]] double seconds_per_point() const { return seconds_per_point_; }

  /// The result is valid until the next call. A search's very first point is scored even after the deadline.
  const Scores& score(std::span<const double> points, std::size_t count, bool with_gradients, const Deadline& deadline);

 private:
  /// A point's state is a number so that it can travel between ranks with its scores.
  static constexpr double scored = 0;
  static constexpr double too_late = 1;
  static constexpr double cancelled = 2;
  static constexpr std::size_t older_scores_to_check = 3;

  /// Scores this rank's points of the batch: first, first + step, and so on.
  void score_here(std::size_t first, std::size_t step, const Deadline& deadline);
  void score_block(std::size_t first, std::size_t size, const Deadline& deadline);
  /// Sends this rank's scores to the other ranks, and receives theirs.
  void exchange();
  void check_older_scores();
  [[nodiscard]] bool look_up(std::size_t index);
  void record(std::size_t index);
  void mark_failures();

  [[nodiscard]] std::uint64_t key_of(std::size_t index) const;
  [[nodiscard]] std::span<double> values_at(std::size_t first, std::size_t size = 1);
  [[nodiscard]] std::span<double> gradients_at(std::size_t first, std::size_t size = 1);
  /// Appends a point's values and gradient to `numbers`. `unpack` reads them back, and returns where they end.
  void pack(std::size_t index, std::vector<double>& numbers);
  const double* unpack(std::size_t index, const double* numbers);

  const Objective& objective_;
  std::uint64_t name_hash_;
  Services services_;
  std::size_t dimensions_;
  std::size_t width_;
  Dispatch dispatch_;
  double seconds_worth_recording_;

  std::span<const double> points_;
  std::size_t gradient_size_ = 0;
  std::vector<double> states_;
  Scores scores_;
  bool has_any_score_ = false;
  std::size_t checks_left_ = older_scores_to_check;
  bool older_scores_hold_ = true;
  double seconds_per_point_ = 1;
  std::size_t untimed_points_ = 0;
};

}  // namespace flockfit::search
