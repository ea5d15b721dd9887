#pragma once

#include "search/chain.hpp"
#include "study/selection/front.hpp"

namespace flockfit::study {

/// Fills in what a pipeline that selects features leaves open.
void settle_selection(pipeline::SearchOptions& options, const host::Catalog& catalog);

/// The pipeline's optimizers, then search.moves, then search.refine for each subset on the front, within one budget.
class SubsetSearch {
 public:
  SubsetSearch(const Context& context, const ModelObjective& objective, search::Chain chain);

  /// Starts from the subsets that `front` has, and adds to it.
  search::Stop run(search::Search& search, search::Limits limits, Front& front) const;

  [[nodiscard]] std::string title() const { return chain_.title(); }

 private:
  [[nodiscard]] std::vector<search::Point> first_subsets(const Front& front, std::size_t evaluations) const;
  [[nodiscard]] double penalized(std::span<const double> values) const;
  [[nodiscard]] Indices worth_refining(const search::History& history) const;

  const pipeline::SearchOptions& options_;
  const ModelObjective& objective_;
  std::uint64_t seed_;
  search::Chain chain_;
  bool refines_;
};

}  // namespace flockfit::study
