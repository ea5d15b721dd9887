#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "host/catalog.hpp"
#include "host/encoding.hpp"
#include "model/design.hpp"
#include "search/objective.hpp"

namespace flockfit::tune {

/// The box that a pipeline's encodings span together, and the conversion between its points and candidates.
class CandidateSpace {
 public:
  /// `encodings` lists those of parameters first. They see `samples`, which are training rows, and any `costs`.
  CandidateSpace(const host::Catalog& catalog, const std::vector<std::string>& encodings, const model::Design& design,
                 const data::Samples& samples, const std::vector<double>& costs = {});

  [[nodiscard]] const search::Box& box() const { return box_; }

  /// The coordinates before this one are those of parameters, and the rest those of features.
  [[nodiscard]] std::size_t first_feature_coordinate() const { return first_feature_coordinate_; }
  [[nodiscard]] bool selects_features() const { return selects_features_; }

  [[nodiscard]] model::Candidate decode(std::span<const double> point) const;
  [[nodiscard]] search::Point encode(model::Candidate candidate) const;

  /// Lets each encoding replace its part of a uniformly drawn point by a more promising start.
  void propose_start(Random& random, std::span<double> point) const;

  [[nodiscard]] bool has_gradient() const;
  /// The chain rule through the encodings: turns a gradient by the parameters into one by the coordinates.
  void pull_back(std::span<const double> point, const model::Candidate& candidate, std::vector<double> by_parameter,
                 std::span<double> by_coordinate) const;

 private:
  template <class Number>
  [[nodiscard]] std::span<Number> owned_by(std::size_t encoding, std::span<Number> point) const {
    return point.subspan(offsets_[encoding], encodings_[encoding].box().dimensions());
  }

  model::Candidate start_;
  std::deque<host::Encoding> encodings_;
  Indices offsets_;
  search::Box box_;
  std::size_t first_feature_coordinate_ = 0;
  bool selects_features_ = false;
};

}  // namespace flockfit::tune
