// Which features look worth keeping.
#pragma once

#include <flockfit/encoding.hpp>
#include <vector>

namespace feature_weight {

/// Positions of features.
using Features = std::vector<std::size_t>;

/// Ever larger subsets. Each explains as much as it can, so none holds two columns that say the same.
using Path = std::vector<Features>;

struct Relevance {
  /// Every feature, by what it explains alone.
  Features ranking;
  /// The first may use every feature. The others each do without some, and so find their stand-ins.
  std::vector<Path> paths;
};

/// From the training rows. The paths explain what the `required` features leave, with at most `room` others.
[[nodiscard]] Relevance measure_relevance(const flockfit::sdk::EncodingTask& task, const std::vector<bool>& required,
                                          std::size_t room);

}  // namespace feature_weight
