// A chart as files for a paper.
#pragma once

#include <string>

#include "report/charts/chart.hpp"

namespace flockfit::report {

/// The words and numbers of its title, joined by hyphens.
[[nodiscard]] std::string file_stem(const Chart& chart);

/// A row for each point of each trace that has a name.
[[nodiscard]] std::string chart_csv(const Chart& chart);

/// Plain SVG 1.1. The title and the caption are not drawn, since a paper sets its own.
[[nodiscard]] std::string chart_svg(const Chart& chart);

}  // namespace flockfit::report
