#include "study/race/rounds.hpp"

#include <algorithm>
#include <cmath>

#include "data/equal_rows.hpp"
#include "data/folds.hpp"
#include "data/groups.hpp"
#include "model/memory.hpp"

namespace flockfit::study {

Rounds::Rounds(const pipeline::Pipeline& pipeline, const data::Samples& samples) {
  const pipeline::SearchOptions& search = *pipeline.search;
  const Indices pool = search.distinct.value_or(false) ? data::first_rows(data::first_equal_rows(samples.x))
                                                       : data::positions(0, samples.size());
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
