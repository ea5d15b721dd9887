#pragma once

#include <string>
#include <string_view>

namespace flockfit {

/// "1 row", "12,000 rows".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

}  // namespace flockfit
