#include "data/clusters.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace flockfit::data {

Indices clusters_of(const Samples& samples, bool ordered) {
  if (!ordered && samples.groups.empty()) return positions(0, samples.size());
  const auto stretches = static_cast<std::size_t>(std::sqrt(samples.target_count()));
  std::unordered_map<std::size_t, std::size_t> numbers;
  Indices clusters(samples.size());
  for (std::size_t k = 0; k < clusters.size(); ++k) {
    const std::size_t key = ordered ? k * stretches / clusters.size() : samples.groups[k];
    clusters[k] = numbers.emplace(key, numbers.size()).first->second;
  }
  return clusters;
}

std::size_t cluster_count(const Indices& clusters) {
  return clusters.empty() ? 0 : std::ranges::max(clusters) + 1;
}

Vector cluster_sums(const Vector& values, const Indices& clusters) {
  Vector sums = Vector::Zero(cluster_count(clusters));
  for (std::size_t k = 0; k < clusters.size(); ++k) sums[clusters[k]] += values[k];
  return sums;
}

double design_effect(const Vector& values, const Indices& clusters) {
  const Vector deviations = (values.array() - values.mean()).matrix().normalized();
  return std::max(1.0, cluster_sums(deviations, clusters).squaredNorm());
}

}  // namespace flockfit::data
