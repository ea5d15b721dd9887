#pragma once

#include "data/samples.hpp"

namespace flockfit::data {

/// Numbers each sample's cluster, from 0 without gaps. A model's errors in different clusters are taken to be
/// independent. A cluster is a group, or a single row, or in time order one of √n stretches of the n target values.
[[nodiscard]] Indices clusters_of(const Samples& samples, bool ordered);

[[nodiscard]] std::size_t cluster_count(const Indices& clusters);

/// The sum of the values in each cluster.
[[nodiscard]] Vector cluster_sums(const Vector& values, const Indices& clusters);

/// Kish's design effect: how many of these values say as much about their mean as one independent value would. It is at
/// least 1, and exactly 1 if `clusters` is empty.
[[nodiscard]] double design_effect(const Vector& values, const Indices& clusters);

}  // namespace flockfit::data
