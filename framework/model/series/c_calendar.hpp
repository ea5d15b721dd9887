// What the exported C of a series has beyond that of a table.
#pragma once

#include <string>

#include "data/series/layout.hpp"

namespace flockfit::model {

/// Lines for the header's opening comment, which define the features.
[[nodiscard]] std::string series_comment(const data::SeriesLayout& layout, const std::string& prefix);

/// `PREFIX_predict_at`, which makes the calendar features from a time and calls `PREFIX_predict`, and its helpers.
[[nodiscard]] std::string calendar_functions(const data::SeriesLayout& layout, const std::string& prefix);

}  // namespace flockfit::model
