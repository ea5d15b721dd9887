// Which features look worth keeping.
#pragma once

#include <flockfit/encoding.hpp>
#include <vector>

namespace feature_weight {

/// Positions of features.
using Features = std::vector<std::size_t>;

/// The growing subsets of one forward selection, which leaves out redundant features.
using Path = std::vector<Features>;

struct Relevance {
  /// Every feature, sorted by how much of the target it explains alone.
  Features ranking;
  /// The first may use every feature. The others find substitutes: each excludes a random third, or all above some
  /// cost.
  std::vector<Path> paths;
};

/// From the training rows. The paths explain what the `required` features leave, with at most `room` others.
[[nodiscard]] Relevance measure_relevance(const flockfit::sdk::EncodingTask& task, const std::vector<bool>& required,
                                          std::size_t room);

}  // namespace feature_weight
