#include "search/pareto/scalarization.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace flockfit::search {
namespace {

/// Cuts [0, 1] at multiples of irrational numbers, so that however many turns there are, they are spread evenly.
std::vector<double> spread_weights(std::size_t objectives, std::size_t turn) {
  std::vector<double> cuts{1};
  for (std::size_t k = 1; k < objectives; ++k) {
    cuts.push_back(std::fmod(0.5 + static_cast<double>(turn) * std::sqrt(static_cast<double>(k * k + 1)), 1.0));
  }
  std::ranges::sort(cuts);
  std::adjacent_difference(cuts.begin(), cuts.end(), cuts.begin());
  return cuts;
}

}  // namespace

Scalarization::Scalarization(std::size_t objectives, std::size_t turn, const std::vector<std::vector<double>>& front)
    : seeks_end_(turn < objectives), weights_(objectives, 0.0), lowest_(objectives, 0.0), ranges_(objectives, 1.0) {
  if (seeks_end_) {
    weights_[turn] = 1;
  } else {
    weights_ = spread_weights(objectives, turn - objectives);
  }
  for (std::size_t k = 0; k < objectives && !front.empty(); ++k) {
    const auto ends =
        std::ranges::minmax_element(front, {}, [k](const std::vector<double>& point) { return point[k]; });
    lowest_[k] = (*ends.min)[k];
    if ((*ends.max)[k] > lowest_[k]) ranges_[k] = (*ends.max)[k] - lowest_[k];
  }
}

double Scalarization::operator()(std::span<const double> values) const {
  // Distances are taken from a little beyond the lowest values so far, which the search may yet pass.
  constexpr double margin = 0.1;
  // Without a little of every objective, a dominated point can tie with the one that dominates it.
  const double augmentation = seeks_end_ ? 1e-4 : 1e-2;
  double sum = 0;
  double weighted_sum = 0;
  double largest = std::numeric_limits<double>::lowest();
  for (std::size_t k = 0; k < values.size(); ++k) {
    const double distance = (values[k] - lowest_[k]) / ranges_[k] + margin;
    sum += distance;
    weighted_sum += weights_[k] * distance;
    largest = std::max(largest, weights_[k] * distance);
  }
  return (seeks_end_ ? weighted_sum : largest) + augmentation * sum;
}

}  // namespace flockfit::search
