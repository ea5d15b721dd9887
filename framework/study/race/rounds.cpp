#include "study/race/rounds.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/hash.hpp"
#include "data/folds.hpp"
#include "model/memory.hpp"

namespace flockfit::study {

Repeats::Repeats(const data::Samples& samples) {
  std::vector<Hash> hashes(samples.size());
  for (const auto column : samples.x.colwise()) {
    // Adding 0 turns -0 into 0.
    for (std::size_t row = 0; row < hashes.size(); ++row)
      hashes[row].add(std::bit_cast<std::uint64_t>(column[row] + 0.0));
  }
  std::vector<std::pair<std::uint64_t, std::size_t>> keyed(hashes.size());
  for (std::size_t row = 0; row < keyed.size(); ++row) keyed[row] = {hashes[row].value(), row};
  std::ranges::sort(keyed);
  for (std::size_t place = 0; place < keyed.size(); ++place) {
    if (place == 0 || keyed[place].first != keyed[place - 1].first) {
      distinct.push_back(keyed[place].second);
    } else {
      ++count;
      copies += samples.y[keyed[place].second] == samples.y[distinct.back()] ? 1 : 0;
    }
  }
  std::ranges::sort(distinct);
}

Rounds::Rounds(const pipeline::Pipeline& pipeline, const data::Samples& samples) {
  const pipeline::SearchOptions& search = *pipeline.search;
  const Indices pool = search.distinct.value_or(false) ? Repeats(samples).distinct : data::positions(0, samples.size());
  const data::Samples of_pool{.y = Vector::Zero(pool.size())};
  for (const std::size_t rows : search.rows) {
    rows_.push_back(data::picked(pool, data::subsample(of_pool, rows, pipeline.seed)));
    if (rows >= pool.size()) break;
  }
  if (search.deciding_rows) deciding_ = data::subsample(samples, *search.deciding_rows, pipeline.seed);
}

// A gradient takes three triangles. Half of the budget stays for the table and for other threads.
std::size_t affordable_rows(const pipeline::Pipeline& pipeline) {
  return static_cast<std::size_t>(std::sqrt(model::budget_bytes(pipeline.model) / (3 * sizeof(double))));
}

void settle_rows(pipeline::Pipeline& pipeline, Indices sizes) {
  const std::size_t fewest = std::max<std::size_t>(200, 4 * pipeline.validation.folds);
  for (std::size_t& size : sizes) size = std::max(fewest, std::min(size, affordable_rows(pipeline)));
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  pipeline.search->rows = std::move(sizes);
}

}  // namespace flockfit::study
