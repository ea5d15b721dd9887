#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace flockfit {

/// Sentences for the user, in the order they arose.
using Notes = std::vector<std::string>;

[[nodiscard]] std::string join(std::span<const std::string> parts, std::string_view separator);

/// The parts between separators, without the spaces around them.
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);

/// Lowers ASCII letters and leaves every other byte alone.
[[nodiscard]] std::string lowercase(std::string_view text);

/// The sentence that ends an error about an unknown name: the nearest valid name, and all of them if they are few.
[[nodiscard]] std::string suggest(std::string_view unknown, std::span<const std::string> valid);

}  // namespace flockfit
