#include "base/wording.hpp"

#include <fmt/format.h>
#include "base/text.hpp"

namespace flockfit {

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string first_few(std::span<const std::string> items, std::size_t most) {
  if (items.size() <= most + 1) return join(items, ", ");
  return fmt::format("{} and {} more", join(items.first(most), ", "), items.size() - most);
}

std::string real_literal(double number) {
  const std::string digits = fmt::format("{}", number);
  return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

}  // namespace flockfit
