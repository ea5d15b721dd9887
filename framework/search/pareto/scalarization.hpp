#pragma once

#include <span>
#include <vector>

namespace flockfit::search {

/// Turns several objectives into one, whose minimum lies on a part of the front that depends on the turn.
///
/// The first turns find the front's ends, one for each objective. Later ones use the augmented Chebyshev distance,
/// which unlike a weighted sum also reaches the parts of a front that bend inwards.
class Scalarization {
 public:
  /// `front` holds the values of the undominated points so far, which tell the objectives' ranges.
  Scalarization(std::size_t objectives, std::size_t turn, const std::vector<std::vector<double>>& front);

  [[nodiscard]] double operator()(std::span<const double> values) const;

 private:
  bool seeks_end_;
  std::vector<double> weights_;
  std::vector<double> lowest_;
  std::vector<double> ranges_;
};

}  // namespace flockfit::search
