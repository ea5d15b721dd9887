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
  [[nodiscard]] Indices subsets_to_refine(const search::History& history, std::size_t evaluations) const;

  const SelectionPlan& selection_;
  const ModelObjective& objective_;
  search::Chain chain_;
  bool refines_;
};

/// Whether any coordinate changes the model without changing its subset.
[[nodiscard]] bool has_anything_to_refine(const ModelObjective& objective);

/// Extends `front`, which lists positions in the history, to at most `most`: with the best candidates of other subsets
/// of the same sizes, in the order of how close they come to the front.
void add_rivals(const ModelObjective& objective, const search::History& history, std::size_t most, Indices& front);

/// Tunes the parameters of each of these subsets, which are positions in the search's history. They share the stage's
/// limits. If those are too tight for all, only the first few are tuned.
Stop refine_each(search::Search& search, const ModelObjective& objective, search::Stage stage, const Indices& subsets);

}  // namespace flockfit::tune
