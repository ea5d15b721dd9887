#pragma once

#include "data/options.hpp"
#include "data/series/layout.hpp"

namespace flockfit::data {

/// Completes a layout whose columns and spacing are settled, from the first `count` values of the history and nothing
/// later. Returns it in each form that the options allow, that of levels first. Throws InputError.
[[nodiscard]] std::vector<SeriesLayout> plan_forms(SeriesLayout layout, const SeriesOptions& options,
                                                   const History& history, std::size_t count);

}  // namespace flockfit::data
