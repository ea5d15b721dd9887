// A comparison's tables, the same on the terminal, on the page, in Markdown and in LaTeX.
#pragma once

#include <string>
#include <vector>

#include "report/results.hpp"
#include "report/text_table.hpp"

namespace flockfit::report {

struct CaptionedTable {
  std::string caption;
  TextTable table;
};

/// The optimizers' figures, then the tests of the pairs if there are any.
[[nodiscard]] std::vector<CaptionedTable> tables_of(const Comparison& comparison);

/// The closing text for standard output.
[[nodiscard]] std::string summary(const Comparison& comparison);

}  // namespace flockfit::report
