// Tables for documents. Whatever a cell holds stays text.
#pragma once

#include <string>
#include <string_view>

#include "report/text_table.hpp"

namespace flockfit::report {

[[nodiscard]] std::string markdown_text(std::string_view text);
[[nodiscard]] std::string markdown_table(const TextTable& table);

[[nodiscard]] std::string latex_text(std::string_view text);

/// A floating table that needs no package.
[[nodiscard]] std::string latex_table(const TextTable& table, std::string_view caption);

}  // namespace flockfit::report
