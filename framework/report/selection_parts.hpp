// What a selection of features adds to a fit's report.
#pragma once

#include "base/json.hpp"
#include "report/report.hpp"
#include "report/results.hpp"

namespace flockfit::report {

/// Adds the blocks and files, which refer to `result` until they are written.
void add_selection(Report& report, const FitResult& result);

/// Adds its keys to result.json.
void add_selection(Json& document, const FitResult& result);

}  // namespace flockfit::report
