#pragma once

#include "search/chain.hpp"
#include "tune/selection/front.hpp"

namespace flockfit::tune {

/// The plan's optimizers, then search.moves, then search.refine for each subset on the front, within one budget.
class SubsetSearch {
 public:
  SubsetSearch(const FitPlan& plan, const ModelObjective& objective);

  /// Starts from the subsets that `front` has, and adds to it.
  Stop run(search::Search& search, std::uint64_t seed, const Limits& limits, Front& front) const;

  [[nodiscard]] std::string title() const { return chain_.title(); }

 private:
  [[nodiscard]] std::vector<search::Point> first_subsets(const Front& front, std::size_t evaluations,
                                                         std::uint64_t seed) const;
  [[nodiscard]] double penalized(std::span<const double> values) const;
  [[nodiscard]] Indices worth_refining(const search::History& history, std::size_t evaluations) const;

  const SelectionPlan& selection_;
  const ModelObjective& objective_;
  search::Chain chain_;
  bool refines_;
};

}  // namespace flockfit::tune
