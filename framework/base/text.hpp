#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace flockfit {

/// Sentences for the user, in the order they arose.
using Notes = std::vector<std::string>;

inline void append(Notes& notes, const Notes& more) {
  notes.insert(notes.end(), more.begin(), more.end());
}

[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);

/// The parts between separators, without the spaces around them.
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);

/// Lowers ASCII letters and leaves every other byte alone.
[[nodiscard]] std::string lowercase(std::string_view text);

/// The sentence that ends an error about an unknown name: the nearest valid name, and all of them if they are few.
[[nodiscard]] std::string suggest(std::string_view unknown, std::span<const std::string> valid);

/// "1 row", "12,000 rows".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// "a, b, c and 17 more".
[[nodiscard]] std::string first_few(std::span<const std::string> items, std::size_t most);

/// The shortest digits that read back as this number, in a form that neither TOML nor C takes for an integer.
[[nodiscard]] std::string real_literal(double number);

}  // namespace flockfit
