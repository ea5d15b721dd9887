#include "tune/ensemble/blocks.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "base/random.hpp"
#include "data/folds.hpp"

namespace flockfit::tune {
namespace {

/// Orders `rows`, a whole number of blocks, by splitting along the column in which they vary most.
void order_by_tree(const Matrix& points, std::span<std::size_t> rows, std::size_t block_size) {
  if (rows.size() == block_size) return;
  // The rows are shuffled, and a few hundred of them tell the variances.
  const Matrix sample = points(rows.first(std::min<std::size_t>(rows.size(), 256)), Eigen::indexing::all);
  Eigen::Index widest = 0;
  (sample.rowwise() - sample.colwise().mean().eval()).colwise().squaredNorm().maxCoeff(&widest);

  const std::size_t left = rows.size() / block_size / 2 * block_size;
  std::vector<std::pair<double, std::size_t>> keys(rows.size());
  for (std::size_t place = 0; place < rows.size(); ++place) keys[place] = {points(rows[place], widest), place};
  auto sorted = keys;
  std::nth_element(sorted.begin(), sorted.begin() + left, sorted.end());
  std::stable_partition(keys.begin(), keys.end(), [&](const auto& key) { return key < sorted[left]; });
  const Indices before(rows.begin(), rows.end());
  for (std::size_t place = 0; place < rows.size(); ++place) rows[place] = before[keys[place].second];

  order_by_tree(points, rows.first(left), block_size);
  order_by_tree(points, rows.subspan(left), block_size);
}

}  // namespace

Blocks neighbourhoods(const Matrix& points, const std::vector<double>& keys, std::size_t block_rows,
                      std::size_t most_rows, std::uint64_t seed) {
  Indices shuffled = data::positions(0, points.rows());
  Random(seed, "blocks").shuffle(shuffled);
  std::vector<Indices> layers(1);
  std::unordered_map<double, std::size_t> seen;
  for (const std::size_t row : shuffled) {
    const std::size_t layer = keys.empty() ? 0 : seen[keys[row]]++;
    (layer < layers.size() ? layers[layer] : layers.emplace_back()).push_back(row);
  }

  const std::size_t first = layers.front().size();
  Blocks blocks{.size = first / ((first + block_rows - 1) / block_rows)};
  Indices ordered;
  for (Indices& layer : layers) {
    layer.resize(layer.size() / blocks.size * blocks.size);
    if (!layer.empty()) order_by_tree(points, layer, blocks.size);
    ordered.insert(ordered.end(), layer.begin(), layer.end());
  }
  const std::size_t wanted = std::max<std::size_t>(1, most_rows / blocks.size);
  for (const std::size_t block : data::subsample(ordered.size() / blocks.size, wanted, seed)) {
    const auto rows = std::span(ordered).subspan(block * blocks.size, blocks.size);
    blocks.rows.insert(blocks.rows.end(), rows.begin(), rows.end());
  }
  return blocks;
}

}  // namespace flockfit::tune
