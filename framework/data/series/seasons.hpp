#pragma once

#include "data/series/track.hpp"

namespace flockfit::data {

/// The lengths in steps, ascending, of the seasons that such a spacing suggests (a day and a week of hours, a year of
/// months) and that a series of this span has seen three times.
[[nodiscard]] Indices calendar_seasons(const Spacing& spacing, std::size_t block_columns, std::size_t span);

/// Those seasons however short the series is, and 52 weeks where the steps are a day or less.
[[nodiscard]] Indices plausible_seasons(const Spacing& spacing, std::size_t block_columns);

/// The length in steps of a cycle that the first `count` values clearly repeat; 1 if there is none.
[[nodiscard]] std::size_t repeating_season(const Track& target, std::size_t count);

}  // namespace flockfit::data
