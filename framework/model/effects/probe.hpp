// Asks a model how its predictions change near the training rows.
#pragma once

#include <cstdint>
#include <vector>

#include "data/dataset.hpp"
#include "model/effects/ties.hpp"
#include "model/model.hpp"

namespace flockfit::model {

/// A model, and a sample of its training rows on which to perturb its inputs. Features are positions in its schema.
struct Probe {
  /// `kept` has the position of each of the model's features in the dataset. The model must outlive the probe.
  Probe(const Model& probed, const data::Dataset& dataset, const Indices& kept, std::uint64_t seed);

  const Model& model;
  /// Up to some thousands of the training rows in random order, with the model's columns.
  data::Samples sample;
  /// For each of those rows, its target or the position of its class.
  Vector targets;
  /// Feature k has the columns from ends[k] to ends[k + 1].
  Indices ends;
  Ties ties;

  [[nodiscard]] std::size_t features() const { return ends.size() - 1; }
  [[nodiscard]] bool is_tied(std::size_t feature) const { return ties.place_of(ends[feature]).has_value(); }

  /// These rows of the sample, each moved a thousandth of the way to another. At a training row itself, the model may
  /// reproduce that row's noise.
  [[nodiscard]] Matrix near(const Indices& rows) const;
};

/// The perturbation of permutation importance: each of the sample's first rows takes some features from a donor row.
/// A collinear (tied) feature moves the columns that it is tied to as well.
class Exchanges {
 public:
  Exchanges(const Probe& probe, std::size_t rows);

  /// The predictions with nothing exchanged.
  [[nodiscard]] const Matrix& before() const { return before_; }

  /// For each group of features, how the predictions change when all of them are exchanged. With `random_signs`,
  /// features move towards or away from the other row, so that their squared effects add up on average.
  [[nodiscard]] std::vector<Matrix> changes(const std::vector<Indices>& groups, bool random_signs) const;

  /// The same when these features take another row's values as they are, tied or not.
  [[nodiscard]] Matrix change_by_copying(const Indices& features) const;

 private:
  [[nodiscard]] Matrix exchanged(const Indices& group, bool random_signs) const;

  const Probe& probe_;
  Matrix base_;
  Matrix donors_;
  Vector offsets_;
  Matrix before_;
  /// From the rows to their donors, in the ties' uncorrelated coordinates.
  Matrix whitened_steps_;
};

}  // namespace flockfit::model
