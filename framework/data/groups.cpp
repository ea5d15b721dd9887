#include "data/groups.hpp"

#include <algorithm>
#include <cmath>

#include "data/equal_rows.hpp"
#include "data/samples.hpp"

namespace flockfit::data {
namespace {

// Indexed by the groups' numbers.
Indices group_sizes(const Indices& groups) {
  Indices sizes(groups.empty() ? 1 : std::ranges::max(groups) + 1);
  for (const std::size_t group : groups) ++sizes[group];
  return sizes;
}

}  // namespace

Indices groups_of_labels(const std::vector<double>& labels) {
  Indices groups = first_equal_rows(Eigen::Map<const Vector>(labels.data(), std::ssize(labels)));
  for (std::size_t row = 0; row < groups.size(); ++row) {
    if (std::isnan(labels[row])) groups[row] = row;
  }
  return groups;
}

Indices groups_of_equal_rows(Indices firsts) {
  const Indices sizes = group_sizes(firsts);
  const std::size_t most = std::max<std::size_t>(firsts.size() / 10, 2);
  for (std::size_t row = 0; row < firsts.size(); ++row) {
    if (sizes[firsts[row]] > most) firsts[row] = row;
  }
  return firsts;
}

Indices groups_of_equal_neighbours(const Indices& firsts) {
  Indices runs = positions(0, firsts.size());
  for (std::size_t row = 1; row < runs.size(); ++row) {
    if (firsts[row] == firsts[row - 1]) runs[row] = runs[row - 1];
  }
  return groups_of_equal_rows(std::move(runs));
}

// Union-find, in which each row points to an earlier row of its group.
Indices joined_groups(const Indices& a, const Indices& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  Indices parents = a;
  const auto root_of = [&](std::size_t row) {
    while (parents[row] != row) row = parents[row] = parents[parents[row]];
    return row;
  };
  for (std::size_t row = 0; row < b.size(); ++row) {
    const std::size_t own = root_of(row);
    const std::size_t other = root_of(b[row]);
    parents[std::max(own, other)] = std::min(own, other);
  }
  for (std::size_t& parent : parents) parent = parents[parent];
  return parents;
}

Indices first_rows(const Indices& groups) {
  Indices unseen = group_sizes(groups);
  Indices rows;
  for (std::size_t row = 0; row < groups.size(); ++row) {
    if (unseen[groups[row]] > 0) rows.push_back(row);
    unseen[groups[row]] = 0;
  }
  return rows;
}

Indices lone_rows(const Indices& groups) {
  const Indices sizes = group_sizes(groups);
  Indices rows = positions(0, groups.size());
  std::erase_if(rows, [&](std::size_t row) { return sizes[groups[row]] > 1; });
  return rows;
}

bool are_mostly_alone(const Indices& groups) {
  return 2 * lone_rows(groups).size() >= groups.size();
}

std::size_t largest_group(const Indices& groups) {
  return std::ranges::max(group_sizes(groups));
}

double intraclass_correlation(const Indices& groups, const Vector& y) {
  const Indices sizes = group_sizes(groups);
  std::vector<double> means(sizes.size());
  for (std::size_t row = 0; row < groups.size(); ++row) means[groups[row]] += y[row] / sizes[groups[row]];
  double within = 0;
  for (std::size_t row = 0; row < groups.size(); ++row) within += std::pow(y[row] - means[groups[row]], 2);
  const double variance = (y.array() - y.mean()).square().sum() / (y.size() - 1);
  return 1 - within / (groups.size() - first_rows(groups).size()) / variance;
}

bool can_be_split(const Indices& groups) {
  constexpr std::size_t fewest_groups = 5;
  return first_rows(groups).size() >= fewest_groups && 2 * largest_group(groups) <= groups.size();
}

}  // namespace flockfit::data
