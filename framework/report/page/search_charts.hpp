#pragma once

#include "report/page/document.hpp"
#include "report/results.hpp"

namespace flockfit::report {

/// Adds the convergence, and the heat map if two parameters were searched.
void add_search_charts(Document& document, const SearchResult& search);

}  // namespace flockfit::report
