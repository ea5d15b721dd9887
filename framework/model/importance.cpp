#include "model/importance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "data/folds.hpp"
#include "model/training.hpp"

namespace flockfit::model {
namespace {

/// As many rows as take a small share of the time that training took.
std::size_t rows_to_probe(const Regressor& regressor, std::size_t features) {
  const auto centres = static_cast<double>(regressor.centres.rows());
  const double a_row = static_cast<double>(features) * centres * static_cast<double>(regressor.centres.cols() + 16);
  return static_cast<std::size_t>(std::clamp(std::max(2e7, centres * centres * centres / 50) / a_row, 16.0, 960.0));
}

}  // namespace

std::vector<double> importance(const Design& design, const Candidate& candidate, const Regressor& regressor,
                               const data::Samples& samples, std::uint64_t seed) {
  const Indices kept = candidate.kept_features();
  Indices rows = data::subsample(samples, rows_to_probe(regressor, kept.size()), seed);
  Random(seed, "importance").shuffle(rows);
  const Matrix own = kept_columns(design, candidate, samples.x(rows, Eigen::indexing::all));
  Matrix donors(own.rows(), own.cols());
  donors << own.bottomRows(1), own.topRows(own.rows() - 1);
  // A step off the training rows, where a model may remember noise that any change of a feature would lose.
  const Matrix base = donors.array().isNaN().select(own, own + 1e-3 * (donors - own));
  const Vector before = regressor.predict(base);

  Indices ends(kept.size() + 1);
  for (std::size_t k = 0; k < kept.size(); ++k) ends[k + 1] = ends[k] + design.features[kept[k]].columns();
  std::vector<double> shares(kept.size());
  parallel_for(kept.size(), [&](std::size_t k) {
    Matrix changed = base;
    changed.middleCols(ends[k], ends[k + 1] - ends[k]) = donors.middleCols(ends[k], ends[k + 1] - ends[k]);
    shares[k] = (regressor.predict(changed) - before).squaredNorm();
  });
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share = std::isnormal(total) ? share / total : 0;
  return shares;
}

}  // namespace flockfit::model
