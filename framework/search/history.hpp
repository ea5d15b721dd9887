#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace flockfit::search {

enum class Stop { evaluations, generations, patience, seconds, converged, interrupted, nothing_to_search };
inline std::vector<std::string> names_of(Stop) {
  return {"evaluations", "generations", "patience", "seconds", "converged", "interrupted", "nothing-to-search"};
}

/// Every candidate of a search, in order.
struct History {
  struct Origin {
    /// A position in `stages`.
    std::uint32_t stage = 0;
    /// Within its stage; the first population is generation 0.
    std::uint32_t generation = 0;
  };

  std::size_t dimensions = 0;
  std::size_t objectives = 1;
  /// The label of each stage's optimizer.
  std::vector<std::string> stages;
  std::vector<Origin> origins;
  std::vector<double> points;
  /// In the objective's own units. A failure has infinity throughout.
  std::vector<double> values;
  /// The earliest candidate with the lowest first value.
  std::size_t best = 0;
  Stop stopped_by = Stop::nothing_to_search;

  [[nodiscard]] std::size_t size() const { return origins.size(); }
  [[nodiscard]] double score(std::size_t index) const { return values[index * objectives]; }
  [[nodiscard]] std::span<const double> point(std::size_t index) const {
    return {points.data() + index * dimensions, dimensions};
  }
  [[nodiscard]] std::span<const double> values_of(std::size_t index) const {
    return {values.data() + index * objectives, objectives};
  }
};

}  // namespace flockfit::search
