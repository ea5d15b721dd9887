#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <flockfit/nearest.hpp>

namespace flockfit {

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    std::string_view part = text.substr(start, end - start);
    part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
    parts.emplace_back(part.substr(0, part.find_last_not_of(' ') + 1));
    start = end + 1;
  }
  return parts;
}

std::string lowercase(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lowered;
}

std::string suggest(std::string_view unknown, std::span<const std::string> valid) {
  if (valid.empty()) return "There are none to choose from.";
  constexpr std::size_t most_listed = 20;
  // Whoever types a part of a long name means that name, however many letters it lacks.
  std::vector<std::string> longer(valid.begin(), valid.end());
  const std::string part = lowercase(unknown);
  std::erase_if(longer, [&](const std::string& name) { return lowercase(name).find(part) == std::string::npos; });
  std::string advice = fmt::format("Did you mean '{}'?", sdk::nearest(unknown, longer.empty() ? valid : longer));
  if (valid.size() > 1 && valid.size() <= most_listed) advice += fmt::format(" The choices are {}.", join(valid, ", "));
  return advice;
}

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
