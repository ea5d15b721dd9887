// What a selection of features adds to a fit's report.
#pragma once

#include "base/json.hpp"
#include "report/report.hpp"
#include "report/results.hpp"

namespace flockfit::report {

/// The path of a point's model inside the results folder.
[[nodiscard]] std::string front_model_name(const FrontPoint& point);

/// Why the front's starred point was chosen, as a phrase that completes "The chosen point is ...".
[[nodiscard]] std::string reason_for_choice(const FitResult& result);

/// At most `most` of these features' names. In a long list, a band of neighbours counts as one: "nm900 to nm940".
[[nodiscard]] std::string feature_list(const std::vector<std::string>& kept, const FitResult& result, std::size_t most);

/// Adds the blocks and files, which refer to `result` until they are written.
void add_selection(Report& report, const FitResult& result);

/// Adds its keys to result.json.
void add_selection(Json& document, const FitResult& result);

}  // namespace flockfit::report
