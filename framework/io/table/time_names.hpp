// What the name of a column says about time.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace flockfit::data {

/// `span` is any other measure of time or progress, such as an age or a cycle.
enum class TimeWord { none, date, time, year, month, day, hour, minute, span };

/// In lower case, split at blanks, punctuation and the capitals of "orderDate".
[[nodiscard]] std::vector<std::string> words_of_name(std::string_view name);

/// What a name means that is one such word and no more: "Year", "hr" or "时间".
[[nodiscard]] TimeWord time_word(std::string_view name);

/// "Order date", "timestamp" or "交易日期".
[[nodiscard]] bool mentions_date(std::string_view name);

/// "Curing days", "cycle_no" or "循环次数".
[[nodiscard]] bool mentions_time(std::string_view name);

}  // namespace flockfit::data
