// Options that are given a list of values.
#pragma once

#include <string>
#include <vector>

#include "io/pipeline/pipeline.hpp"

namespace flockfit::pipeline {

/// A label for each combination of the values that are swept, named as in "de(population=20)". Without a sweep, it is
/// the label itself. A suite's member is named as in "cec2022/3".
[[nodiscard]] std::vector<Label> variants_of(const host::Configured& configured, const std::vector<Sweep>& sweeps);

/// Each chain, once for each combination of its optimizers' variants. Those are added to `labels`.
[[nodiscard]] std::vector<std::string> expand_chains(const std::vector<std::string>& chains, const Pipeline& pipeline,
                                                     const host::Catalog& catalog, std::vector<Label>& labels);

/// Throws InputError if an option of search.moves, search.refine or an island's optimizer is swept. `compare` varies
/// only the optimizers that it compares.
void require_fixed_helpers(const Pipeline& pipeline);

/// For the commands that make one search. A suite takes its default member, and any other list that the search would
/// meet throws InputError.
void narrow_to_one_search(Pipeline& pipeline);

}  // namespace flockfit::pipeline
