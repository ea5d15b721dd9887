#include "io/table/time_names.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

constexpr auto time_words = std::to_array<std::pair<std::string_view, TimeWord>>(
    {{"date", TimeWord::date},   {"dates", TimeWord::date},    {"datetime", TimeWord::date},
     {"datum", TimeWord::date},  {"datenum", TimeWord::date},  {"timestamp", TimeWord::date},
     {"日期", TimeWord::date},   {"time", TimeWord::time},     {"t", TimeWord::time},
     {"时间", TimeWord::time},   {"year", TimeWord::year},     {"yr", TimeWord::year},
     {"年", TimeWord::year},     {"年份", TimeWord::year},     {"month", TimeWord::month},
     {"mon", TimeWord::month},   {"月", TimeWord::month},      {"月份", TimeWord::month},
     {"day", TimeWord::day},     {"日", TimeWord::day},        {"hour", TimeWord::hour},
     {"hr", TimeWord::hour},     {"时", TimeWord::hour},       {"小时", TimeWord::hour},
     {"时刻", TimeWord::hour},   {"minute", TimeWord::minute}, {"分", TimeWord::minute},
     {"分钟", TimeWord::minute}, {"second", TimeWord::span},   {"week", TimeWord::span},
     {"age", TimeWord::span},    {"cycle", TimeWord::span},    {"step", TimeWord::span},
     {"period", TimeWord::span}, {"天", TimeWord::span},       {"周", TimeWord::span},
     {"循环", TimeWord::span},   {"次数", TimeWord::span}});

/// Chinese has no spaces, so its words are looked for anywhere. Others may go on, as in "days" or "timestep", unless
/// they are so short that other words begin with them.
template <class Test>
bool mentions(std::string_view name, const Test& is_wanted) {
  const std::vector<std::string> words = words_of_name(name);
  return std::ranges::any_of(time_words, [&](const auto& entry) {
    const std::string_view sought = entry.first;
    if (!is_wanted(entry.second)) return false;
    // These abbreviations are also parts of unrelated words: "money", and the Chinese for "score".
    if (sought == "mon" || sought == "分") return name_key(name) == sought;
    if (!is_ascii(sought)) return name.find(sought) != std::string_view::npos;
    return std::ranges::any_of(words, [&](std::string_view word) {
      return word == sought || (word.starts_with(sought) && sought.size() > 2 && entry.second != TimeWord::date);
    });
  });
}

}  // namespace

std::vector<std::string> words_of_name(std::string_view name) {
  std::string spaced;
  for (std::size_t place = 0; place < name.size(); ++place) {
    const auto is_between = [&](std::size_t at, char low, char high) { return low <= name[at] && name[at] <= high; };
    if (place > 0 && is_between(place, 'A', 'Z') && is_between(place - 1, 'a', 'z')) spaced += ' ';
    spaced += std::string_view("_-.:()[]/").find(name[place]) == std::string_view::npos ? name[place] : ' ';
  }
  return split(folded(spaced), ' ');
}

TimeWord time_word(std::string_view name) {
  const auto* const found =
      std::ranges::find(time_words, name_key(name), [](const auto& entry) { return entry.first; });
  return found == time_words.end() ? TimeWord::none : found->second;
}

bool mentions_date(std::string_view name) {
  return mentions(name, [](TimeWord meaning) { return meaning == TimeWord::date; });
}

bool mentions_time(std::string_view name) {
  return mentions(name, [](TimeWord) { return true; });
}

}  // namespace flockfit::data
