// The text in a cell: its stray spaces, and the words that have a meaning of their own.
#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace flockfit::data {

[[nodiscard]] constexpr bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

[[nodiscard]] bool is_ascii(std::string_view bytes);

/// The value of text that is digits and nothing else.
[[nodiscard]] inline std::optional<std::size_t> whole_number(std::string_view text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Without the blanks at either end: spaces of every width, control characters and byte order marks.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Trimmed, with one plain space for each run of blanks inside.
[[nodiscard]] std::string tidy(std::string_view text);

/// Tidy, in lower case and in Unicode's compatibility form, where full-width letters and typographic signs are ASCII.
[[nodiscard]] std::string folded(std::string_view text);

/// Equal for names that differ only in letter case, width and blanks.
[[nodiscard]] std::string name_key(std::string_view name);

/// Tidy, short and in quotes, for a message.
[[nodiscard]] std::string quote(std::string_view text);

/// NA, null and the like.
[[nodiscard]] bool means_missing(std::string_view text);

/// Those, and words such as "none" and "-" that can be a category but stand for a gap among numbers or dates.
[[nodiscard]] bool means_no_value(std::string_view text);

enum class SummaryWord {
  none,
  total,     ///< Names a summary wherever it stands.
  statistic  ///< "Average" or "Max", which can be a category too.
};
[[nodiscard]] SummaryWord summary_word(std::string_view text);

/// Whether a phrase such as "Monthly average" holds one of those words.
[[nodiscard]] bool mentions_summary(std::string_view text);

}  // namespace flockfit::data
