// Finds the name that a user probably meant, for "Did you mean" in error messages.
#pragma once

#include <algorithm>
#include <cctype>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace flockfit::sdk {

/// The Levenshtein distance between the first 100 bytes of each text, ignoring the case of ASCII letters.
inline std::size_t edit_distance(std::string_view from, std::string_view to) {
  constexpr std::size_t longest_compared = 100;
  std::vector<std::size_t> row(std::min(to.size(), longest_compared) + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from.substr(0, longest_compared)) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(to[j - 1]));
      const std::size_t replaced = diagonal + (same ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

/// The valid name at the least edit distance, or an empty string if there is none.
inline std::string nearest(std::string_view unknown, std::span<const std::string> valid) {
  const auto found =
      std::ranges::min_element(valid, {}, [&](const std::string& name) { return edit_distance(unknown, name); });
  return found == valid.end() ? std::string() : *found;
}

}  // namespace flockfit::sdk
