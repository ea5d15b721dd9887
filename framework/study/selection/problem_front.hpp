#pragma once

#include "report/results.hpp"
#include "search/history.hpp"

namespace flockfit::study {

/// Adds a search of a problem with several objectives to the result's front, and measures its hypervolume.
void extend_front(report::ProblemResult& result, const search::History& history);

}  // namespace flockfit::study
