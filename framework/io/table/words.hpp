// Normalizes the text of cells and names, and recognizes the words for missing values, summaries and times.
#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/no_value.hpp"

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

/// The value of a finite number as programs write it, or NaN.
[[nodiscard]] inline double plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() && std::isfinite(value) ? value : no_value;
}

/// Without the blanks at either end: spaces of every width, control characters and byte order marks.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Trimmed, with one plain space for each run of blanks inside.
[[nodiscard]] std::string tidy(std::string_view text);

/// Tidy, in lower case and in Unicode's compatibility form, where full-width letters and typographic signs are ASCII.
[[nodiscard]] std::string folded(std::string_view text);

/// A key that is the same for names that differ only in letter case, character width and blanks.
[[nodiscard]] std::string name_key(std::string_view name);

/// The text tidied, shortened and quoted, for a message.
[[nodiscard]] std::string quote(std::string_view text);

/// NA, null and the like.
[[nodiscard]] bool means_missing(std::string_view text);

/// Like `means_missing`, and also words such as "none" and "-", which mean missing only among numbers or dates.
[[nodiscard]] bool means_no_value(std::string_view text);

enum class SummaryWord {
  none,
  total,     ///< Names a summary wherever it stands.
  statistic  ///< "Average" or "Max", which can be a category too.
};
[[nodiscard]] SummaryWord summary_word(std::string_view text);

/// Whether a phrase such as "Monthly average" holds one of those words.
[[nodiscard]] bool mentions_summary(std::string_view text);

/// `span` is any other measure of time or progress, such as an age or a cycle.
enum class TimeWord { none, date, time, year, month, day, hour, minute, span };

/// In lower case, split at blanks, punctuation and the capitals of "orderDate".
[[nodiscard]] std::vector<std::string> words_of_name(std::string_view name);

/// The meaning of a name that is exactly one time word, such as "Year", "hr" or "时间".
[[nodiscard]] TimeWord time_word(std::string_view name);

/// Whether the name has a word for a date, as in "Order date", "timestamp" or "交易日期".
[[nodiscard]] bool mentions_date(std::string_view name);

/// Whether the name has any time word, as in "Curing days", "cycle_no" or "循环次数".
[[nodiscard]] bool mentions_time(std::string_view name);

}  // namespace flockfit::data
