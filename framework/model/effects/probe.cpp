#include "model/effects/probe.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "data/folds.hpp"

namespace flockfit::model {

Probe::Probe(const Model& probed, const data::Dataset& dataset, const Indices& kept, std::uint64_t seed)
    : model(probed), ends{0} {
  constexpr std::size_t most_cells = 1 << 20;
  Indices columns;
  Indices numbers;
  const Indices owners = data::column_features(dataset.schema.features);
  for (const std::size_t feature : kept) {
    const auto [first, end] = std::equal_range(owners.begin(), owners.end(), feature);
    if (end - first == 1 && dataset.schema.features[feature].levels.empty()) numbers.push_back(columns.size());
    for (auto owner = first; owner != end; ++owner) columns.push_back(owner - owners.begin());
    ends.push_back(columns.size());
  }
  const data::Samples& train = dataset.train;
  Indices rows =
      data::subsample(train.size(), std::clamp<std::size_t>(most_cells / (columns.size() + 1), 64, 8192), seed);
  Random(seed, "importance").shuffle(rows);
  sample = {.x = train.x(rows, columns), .y = train.y(rows, Eigen::indexing::all), .offset = train.offset(rows)};
  targets = data::target_codes(sample.y);
  ties = Ties(sample.x, numbers);
}

Matrix Probe::near(const Indices& rows) const {
  Indices others = rows;
  for (std::size_t& row : others) row = (row + 1) % sample.size();
  const Matrix own = sample.x(rows, Eigen::indexing::all);
  const Matrix steps = sample.x(others, Eigen::indexing::all) - own;
  return steps.array().isNaN().select(own, own + 1e-3 * steps);
}

Exchanges::Exchanges(const Probe& probe, std::size_t rows) : probe_(probe) {
  Indices own = data::positions(0, std::min(rows, probe.sample.size()));
  base_ = probe.near(own);
  offsets_ = probe.sample.offset(own);
  before_ = probe.model.predict(base_, offsets_);
  for (std::size_t& row : own) row = (row + own.size()) % probe.sample.size();
  if (own.size() == probe.sample.size()) std::rotate(own.begin(), own.end() - 1, own.end());
  donors_ = probe.sample.x(own, Eigen::indexing::all);
  if (probe.ties.columns().empty()) return;

  const Matrix steps = Matrix(donors_ - base_)(Eigen::indexing::all, probe.ties.columns());
  whitened_steps_ = probe.ties.whitened(steps.array().isNaN().select(0, steps));
  // With exact collinearity a whitened coordinate has less than unit variance, and would move too little. The
  // difference of two independent rows should have a variance of 2.
  for (auto column : whitened_steps_.colwise()) {
    if (const double length = column.norm(); length > 0) column *= std::sqrt(2.0 * own.size()) / length;
  }
}

Matrix Exchanges::exchanged(const Indices& group, bool random_signs) const {
  Random random(group.front(), "signs");
  Matrix changed = base_;
  Matrix tied_steps;
  for (const std::size_t feature : group) {
    const auto place = probe_.ties.place_of(probe_.ends[feature]);
    if (place && tied_steps.size() == 0) tied_steps.setZero(whitened_steps_.rows(), whitened_steps_.cols());
    for (Eigen::Index row = 0; row < changed.rows(); ++row) {
      const bool reflected = random_signs && group.size() > 1 && random.below(2) == 0;
      if (place) {
        tied_steps(row, *place) = (reflected ? -1 : 1) * whitened_steps_(row, *place);
        continue;
      }
      for (std::size_t j = probe_.ends[feature]; j < probe_.ends[feature + 1]; ++j) {
        changed(row, j) = reflected ? 2 * base_(row, j) - donors_(row, j) : donors_(row, j);
      }
    }
  }
  if (tied_steps.size() > 0) changed(Eigen::indexing::all, probe_.ties.columns()) += probe_.ties.coloured(tied_steps);
  return changed;
}

Matrix Exchanges::change_by_copying(const Indices& features) const {
  Matrix changed = base_;
  for (const std::size_t k : features) {
    for (std::size_t j = probe_.ends[k]; j < probe_.ends[k + 1]; ++j) changed.col(j) = donors_.col(j);
  }
  return probe_.model.predict(changed, offsets_) - before_;
}

std::vector<Matrix> Exchanges::changes(const std::vector<Indices>& groups, bool random_signs) const {
  // Several groups are predicted in one call, since each call has an overhead.
  constexpr std::size_t cells_per_call = 1 << 16;
  const Eigen::Index rows = base_.rows();
  std::vector<Matrix> all(groups.size());
  parallel_blocks(groups.size(), cells_per_call / (base_.size() + 1) + 1, [&](std::size_t first, std::size_t count) {
    Matrix x(count * rows, base_.cols());
    for (std::size_t k = 0; k < count; ++k) x.middleRows(k * rows, rows) = exchanged(groups[first + k], random_signs);
    const Matrix predicted = probe_.model.predict(x, offsets_.replicate(count, 1));
    for (std::size_t k = 0; k < count; ++k) all[first + k] = predicted.middleRows(k * rows, rows) - before_;
  });
  return all;
}

}  // namespace flockfit::model
