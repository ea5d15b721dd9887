#include "base/wording.hpp"

#include <fmt/format.h>

namespace flockfit {

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

}  // namespace flockfit
