#include "tune/race/rounds.hpp"

#include <algorithm>
#include <cmath>

#include "data/groups.hpp"
#include "model/memory.hpp"
#include "tune/policy.hpp"

namespace flockfit::tune {

Indices searched_rows(const FitSpec& spec, const data::Samples& samples, const Indices& pool) {
  if (spec.search.distinct != true) return pool;
  return data::picked(pool, data::first_rows(data::first_equal_rows(samples.x(pool, Eigen::indexing::all))));
}

Rounds::Rounds(const FitSpec& spec, const data::Samples& samples, const Indices& pool) {
  const Indices searched = searched_rows(spec, samples, pool);
  for (const std::size_t size : spec.search.rows) {
    rows_.push_back(data::subsample_of(searched, size, spec.seed));
    if (size >= searched.size()) break;
  }
  if (spec.search.deciding_rows) deciding_ = data::subsample_of(pool, *spec.search.deciding_rows, spec.seed);
}

// A gradient needs three triangular matrices, which take 1.5 n^2 numbers. They get half of the memory budget.
std::size_t affordable_rows(const FitSpec& spec) {
  return static_cast<std::size_t>(std::sqrt(model::budget_bytes(spec.model) / (3 * sizeof(double))));
}

Indices affordable_rounds(const FitSpec& spec, Indices sizes) {
  const std::size_t fewest = std::max(policy::fewest_round_rows, 4 * spec.validation.folds);
  for (std::size_t& size : sizes) size = std::max(fewest, std::min(size, affordable_rows(spec)));
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

}  // namespace flockfit::tune
