#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace flockfit {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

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
  constexpr std::size_t longest_compared = 100;
  constexpr std::size_t most_listed = 20;
  const auto comparable = [](std::string_view name) { return lowercase(name.substr(0, longest_compared)); };
  const std::string wanted = comparable(unknown);
  const auto nearest = std::ranges::min_element(
      valid, {}, [&](const std::string& name) { return edit_distance(wanted, comparable(name)); });
  std::string advice = fmt::format("Did you mean '{}'?", *nearest);
  if (valid.size() > 1 && valid.size() <= most_listed) advice += fmt::format(" The choices are {}.", join(valid, ", "));
  return advice;
}

}  // namespace flockfit
