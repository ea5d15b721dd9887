#pragma once

#include <span>
#include <vector>

#include "experiments/compare/comparison.hpp"
#include "search/pareto/archive.hpp"

namespace flockfit::experiments {

/// A candidate that no earlier one of its search was as good as in every objective.
struct Advance {
  /// From 1.
  std::size_t evaluation = 0;
  std::vector<double> values;
};

/// One repeat of one optimizer, before it is compared with the others.
struct Attempt {
  Repeat repeat;
  std::vector<Advance> advances;
  /// Of a best value on its bound.
  Notes warnings;
};

/// Is shown a search's candidates in order, and keeps its advances.
class AdvanceLog {
 public:
  void add(std::size_t evaluation, std::span<const double> values);
  [[nodiscard]] std::vector<Advance> take() { return std::move(advances_); }

 private:
  std::vector<Advance> advances_;
  search::ParetoArchive<std::size_t> front_;
};

/// Between ranks, an attempt travels as numbers.
[[nodiscard]] std::vector<double> packed(const Attempt& attempt);
[[nodiscard]] Attempt unpacked(std::span<const double> numbers);

}  // namespace flockfit::experiments
