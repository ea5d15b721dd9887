#pragma once

#include <span>
#include <string>
#include <string_view>

namespace flockfit {

/// "1 row", "12,000 rows".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// "a, b, c and 17 more".
[[nodiscard]] std::string first_few(std::span<const std::string> items, std::size_t most);

/// The shortest digits that read back as this number, in a form that neither TOML nor C takes for an integer.
[[nodiscard]] std::string real_literal(double number);

}  // namespace flockfit
