// Which features look worth keeping, by a model that costs next to nothing: a sum of curves and products.
#pragma once

#include <flockfit/encoding.hpp>
#include <vector>

namespace feature_weight {

/// Positions of features, the most useful first.
using Ranking = std::vector<std::size_t>;

struct Relevance {
  /// Every feature, by what it explains alone.
  Ranking alone;
  /// Short lists in which each feature explains the most of what those before it left, so none holds two columns that
  /// say the same. The first may use every feature; the others each do without some, and so find their stand-ins.
  std::vector<Ranking> paths;
};

/// From the training rows. The paths explain what the `required` features leave.
[[nodiscard]] Relevance measure_relevance(const flockfit::sdk::EncodingTask& task, const std::vector<bool>& required);

}  // namespace feature_weight
