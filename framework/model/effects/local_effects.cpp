#include "model/effects/local_effects.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

namespace flockfit::model {
namespace {

constexpr std::size_t most_knots = 11;

/// The columns of each of a category's levels, a row each.
Matrix level_columns(const data::Feature& feature, const std::vector<double>& levels) {
  Matrix columns(levels.size(), feature.columns());
  data::write_feature(feature, levels, columns, 0);
  return columns;
}

/// Each sample row's number, or the position of its level. NaN where it is missing.
Vector feature_values(const Probe& probe, std::size_t k) {
  const data::Feature& feature = probe.model.schema.features[k];
  if (feature.levels.empty()) return probe.sample.x.col(probe.ends[k]);
  // A level is recognized by a weighted sum of its columns, which no other level has.
  Vector weights(feature.columns());
  for (std::size_t j = 0; j < feature.columns(); ++j) {
    weights[j] = feature.is_coded() ? j % data::code_base * std::pow(data::code_base, j / data::code_base) : j;
  }
  const Indices all = data::positions(0, feature.levels.size());
  std::map<double, double> levels;
  const Vector sums = level_columns(feature, {all.begin(), all.end()}) * weights;
  for (const std::size_t level : all) levels.emplace(sums[level], level);
  Vector values = probe.sample.x.middleCols(probe.ends[k], feature.columns()) * weights;
  for (double& value : values) value = !std::isnan(value) && levels.contains(value) ? levels[value] : data::no_value;
  return values;
}

std::vector<double> quantile_knots(const Vector& values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::erase_if(sorted, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(sorted);
  std::vector<double> knots;
  for (std::size_t k = 0; k < most_knots && !sorted.empty(); ++k) {
    const double knot = sorted[k * (sorted.size() - 1) / (most_knots - 1)];
    if (knots.empty() || knot > knots.back()) knots.push_back(knot);
  }
  return knots;
}

/// The commonest levels, in the order of their mean targets, so that a row moves to a level whose rows are like it.
std::vector<double> level_knots(const Vector& values, const Vector& targets) {
  std::map<double, double> counts;
  std::map<double, double> sums;
  std::vector<double> knots;
  for (Eigen::Index row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    if (++counts[values[row]] == 1) knots.push_back(values[row]);
    sums[values[row]] += targets[row];
  }
  std::ranges::stable_sort(knots, std::greater{}, [&](double level) { return counts[level]; });
  knots.resize(std::min(knots.size(), most_knots));
  std::ranges::stable_sort(knots, {}, [&](double level) { return sums[level] / counts[level]; });
  return knots;
}

/// A feature's knots, and where each row of the sample lies among them.
class KnotAxis {
 public:
  KnotAxis(const Probe& probe, std::size_t k, std::vector<double> knots, Vector values)
      : probe_(probe),
        first_column_(probe.ends[k]),
        knots_(std::move(knots)),
        values_(std::move(values)),
        places_(values_) {
    const data::Feature& feature = probe.model.schema.features[k];
    if (!feature.levels.empty()) levels_ = level_columns(feature, knots_);
    if (const auto place = probe.ties.place_of(first_column_)) followers_ = probe.ties.followers(*place);
    for (double& place : places_) place = place_of(place);
  }

  [[nodiscard]] std::size_t intervals() const { return knots_.size() - 1; }
  /// The row's position among the knots: 2.5 is midway between knots 2 and 3. NaN for a missing value or a rare level.
  [[nodiscard]] double place(std::size_t row) const { return places_[row]; }

  /// Sets the feature to a knot in row `at` of `x`, which is a copy of the sample's `row`. Tied columns move with it.
  void move(Matrix& x, Eigen::Index at, std::size_t row, std::size_t knot) const {
    if (levels_.size() > 0) {
      x.row(at).segment(first_column_, levels_.cols()) = levels_.row(knot);
    } else if (followers_.size() > 0) {
      x(at, probe_.ties.columns()) += (knots_[knot] - values_[row]) * followers_.transpose();
    } else {
      x(at, first_column_) = knots_[knot];
    }
  }

 private:
  [[nodiscard]] double place_of(double value) const {
    const auto above = levels_.size() > 0 ? std::ranges::find(knots_, value) : std::ranges::lower_bound(knots_, value);
    if (above == knots_.end() || !std::isfinite(value)) return data::no_value;
    const auto whole = static_cast<double>(above - knots_.begin());
    return *above == value ? whole : whole - (*above - value) / (*above - above[-1]);
  }

  const Probe& probe_;
  std::size_t first_column_;
  std::vector<double> knots_;
  Vector values_;
  Vector places_;
  Matrix levels_;
  Vector followers_;
};

/// A cell is an interval of one axis, or one of each of two. The first axis's interval and knot change fastest.
struct Corners {
  /// The mean prediction for a cell's rows at each of its 2 or 4 corners: a row for each corner of each cell in turn.
  Matrix means;
  /// Of each cell's rows. One that lies on a knot counts on both sides of it.
  Vector counts;
};

/// At most `most` of the rows, spread evenly over their targets. That gives steadier means than a random few.
Indices spread_over_targets(const Probe& probe, Indices rows, std::size_t most) {
  if (rows.size() <= most) return rows;
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return probe.targets[row]; });
  Indices chosen(most);
  for (std::size_t k = 0; k < most; ++k) chosen[k] = rows[(2 * k + 1) * rows.size() / (2 * most)];
  return chosen;
}

Corners predict_corners(const Probe& probe, const KnotAxis& first, const KnotAxis* second) {
  const std::size_t across = first.intervals();
  const std::size_t cells = across * (second != nullptr ? second->intervals() : 1);
  const std::size_t corners = second != nullptr ? 4 : 2;
  const std::size_t most_per_cell = std::max<std::size_t>(probe.sample.size() / 16, 50) / cells + 1;
  const auto holds = [](const KnotAxis& axis, std::size_t interval, std::size_t row) {
    return std::abs(axis.place(row) - static_cast<double>(interval) - 0.5) <= 0.5;
  };
  Corners found{Matrix::Zero(cells * corners, probe.sample.y.cols()), Vector(cells)};
  Indices rows;
  Indices owners;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    Indices inside;
    for (std::size_t row = 0; row < probe.sample.size(); ++row) {
      if (holds(first, cell % across, row) && (second == nullptr || holds(*second, cell / across, row)))
        inside.push_back(row);
    }
    found.counts[cell] = static_cast<double>(inside.size());
    for (const std::size_t row : spread_over_targets(probe, std::move(inside), most_per_cell)) {
      rows.insert(rows.end(), corners, row);
      owners.insert(owners.end(), corners, cell);
    }
  }
  if (rows.empty()) return found;
  Matrix x = probe.near(rows);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    first.move(x, k, rows[k], owners[k] % across + k % 2);
    if (second != nullptr) second->move(x, k, rows[k], owners[k] / across + k % 4 / 2);
  }
  const Matrix predicted = probe.model.predict(x, probe.sample.offset(rows));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    found.means.row(owners[k] * corners + k % corners) +=
        predicted.row(k) / std::min<double>(found.counts[owners[k]], most_per_cell);
  }
  return found;
}

/// In two dimensions, accumulated differences depend on the path. This is the surface that agrees best, in least
/// squares, with the differences between the corners of every cell that has rows. It is defined up to a constant.
Matrix accumulated_surface(const Vector& means, const Vector& counts, Eigen::Index rows, Eigen::Index columns) {
  const Eigen::Matrix4d centring = Eigen::Matrix4d::Identity().array() - 0.25;
  Matrix normal = 1e-7 * Matrix::Identity(rows * columns, rows * columns);
  Vector sums = Vector::Zero(rows * columns);
  for (Eigen::Index cell = 0; cell < counts.size(); ++cell) {
    const std::size_t first = cell + cell / (rows - 1);
    const Indices corners{first, first + 1, first + rows, first + rows + 1};
    normal(corners, corners) += counts[cell] * centring;
    sums(corners) += counts[cell] * centring * means.segment<4>(4 * cell);
  }
  return Vector(normal.llt().solve(sums)).reshaped(rows, columns);
}

/// Every level, or at most six of a number's knots.
std::vector<double> map_knots(const Probe& probe, const EffectCurve& curve) {
  const std::size_t count = curve.knots.size();
  Indices chosen(probe.model.schema.features[curve.feature].levels.empty() ? std::min<std::size_t>(count, 6) : count);
  for (std::size_t k = 0; k < chosen.size(); ++k) chosen[k] = k * (count - 1) / (chosen.size() - 1);
  return data::picked(curve.knots, chosen);
}

}  // namespace

EffectCurve effect_curve(const Probe& probe, std::size_t feature) {
  const Vector values = feature_values(probe, feature);
  const bool is_number = probe.model.schema.features[feature].levels.empty();
  EffectCurve curve{feature, is_number ? quantile_knots(values) : level_knots(values, probe.targets)};
  if (curve.knots.size() < 2) return {feature};
  const KnotAxis axis(probe, feature, curve.knots, values);
  const Matrix ends = predict_corners(probe, axis, nullptr).means;
  curve.effects.setZero(std::ssize(curve.knots), ends.cols());
  for (std::size_t k = 0; k < axis.intervals(); ++k) {
    curve.effects.row(k + 1) = curve.effects.row(k) + ends.row(2 * k + 1) - ends.row(2 * k);
  }

  Vector weights = Vector::Zero(curve.effects.rows());
  for (std::size_t row = 0; row < probe.sample.size(); ++row) {
    const double place = axis.place(row);
    if (std::isnan(place)) continue;
    const double beyond = place - std::floor(place);
    weights[std::lround(std::floor(place))] += 1 - beyond;
    weights[std::lround(std::ceil(place))] += beyond;
  }
  curve.effects.rowwise() -= (weights.transpose() * curve.effects / weights.sum()).eval();
  return curve;
}

EffectMap effect_map(const Probe& probe, const EffectCurve& first, const EffectCurve& second, std::size_t output) {
  EffectMap map{map_knots(probe, first), map_knots(probe, second)};
  const KnotAxis down(probe, first.feature, map.first_knots, feature_values(probe, first.feature));
  const KnotAxis across(probe, second.feature, map.second_knots, feature_values(probe, second.feature));
  const auto [means, counts] = predict_corners(probe, down, &across);
  map.effects =
      accumulated_surface(means.col(output), counts, std::ssize(map.first_knots), std::ssize(map.second_knots));

  Matrix nearest = Matrix::Zero(map.effects.rows(), map.effects.cols());
  for (std::size_t row = 0; row < probe.sample.size(); ++row) {
    if (!std::isnan(down.place(row) + across.place(row)))
      ++nearest(std::lround(down.place(row)), std::lround(across.place(row)));
  }
  map.effects.array() -= map.effects.cwiseProduct(nearest).sum() / nearest.sum();
  map.effects = (nearest.array() > 0).select(map.effects, data::no_value);
  return map;
}

}  // namespace flockfit::model
