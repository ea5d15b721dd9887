#include "io/table/words.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <utility>

#include "base/text.hpp"

namespace flockfit::data {
namespace {

constexpr std::array<std::string_view, 7> wide_blanks{"\u00a0", "\u2007", "\u2009", "\u200b",
                                                      "\u202f", "\u3000", "\ufeff"};

enum class TextEnd { front, back };

/// The length in bytes of the blank at one end of the text, or 0.
std::size_t blank_at(TextEnd end, std::string_view text) {
  if (text.empty()) return 0;
  const auto byte = static_cast<unsigned char>(end == TextEnd::front ? text.front() : text.back());
  if (byte < 0x80) return byte <= ' ' ? 1 : 0;
  for (const std::string_view blank : wide_blanks) {
    if (end == TextEnd::front ? text.starts_with(blank) : text.ends_with(blank)) return blank.size();
  }
  return 0;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> lowercase_words) {
  const auto same = [](char letter, char lower) {
    return (letter >= 'A' && letter <= 'Z' ? letter + 32 : letter) == lower;
  };
  return std::ranges::any_of(lowercase_words,
                             [&](std::string_view word) { return std::ranges::equal(text, word, same); });
}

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

/// Chinese words match anywhere, since there are no spaces. Others match whole words, or if they have at least three
/// letters, prefixes such as "days" and "timestep".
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

bool is_ascii(std::string_view bytes) {
  std::uint64_t seen = 0;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    seen |= word;
  }
  for (const char byte : bytes) seen |= static_cast<unsigned char>(byte);
  return (seen & 0x8080808080808080) == 0;
}

std::string_view trimmed(std::string_view text) {
  while (const std::size_t length = blank_at(TextEnd::front, text)) text.remove_prefix(length);
  while (const std::size_t length = blank_at(TextEnd::back, text)) text.remove_suffix(length);
  return text;
}

std::string tidy(std::string_view text) {
  std::string result;
  for (text = trimmed(text); !text.empty();) {
    const std::size_t blank = blank_at(TextEnd::front, text);
    if (blank == 0 || !result.ends_with(' ')) result += blank == 0 ? text.front() : ' ';
    text.remove_prefix(std::max<std::size_t>(blank, 1));
  }
  return result;
}

std::string folded(std::string_view text) {
  if (is_ascii(text)) return lowercase(tidy(text));
  utf8proc_uint8_t* mapped = nullptr;
  const auto steps = static_cast<utf8proc_option_t>(UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD |
                                                    UTF8PROC_IGNORE | UTF8PROC_LUMP);
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped, steps);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  return tidy(size < 0 ? text : std::string_view(reinterpret_cast<const char*>(mapped), size));
}

std::string name_key(std::string_view name) {
  std::string key = folded(name);
  std::erase(key, ' ');
  return key;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown = tidy(text);
  if (shown.size() > longest) {
    std::size_t end = longest;
    while (end > 0 && (static_cast<unsigned char>(shown[end]) & 0xC0) == 0x80) --end;
    shown.replace(end, std::string::npos, "...");
  }
  return "'" + shown + "'";
}

bool means_missing(std::string_view text) {
  return text == "NA" || is_one_of(text, {"", "n/a", "nan", "null", "?", "#n/a", "<na>", "\\n", "缺失"});
}

bool means_no_value(std::string_view text) {
  return means_missing(text) || is_one_of(text, {"na", "n.a.", "-nan", "nat", "none", "nil", "missing", "-", "--",
                                                 "---", "–", "—", "——", ".", "..", "/", "无", "空"});
}

SummaryWord summary_word(std::string_view text) {
  constexpr std::size_t longest = 60;
  if (text.size() > longest) return SummaryWord::none;
  std::string key = name_key(text);
  key.resize(std::min(key.find_first_of(":.(="), key.size()));
  if (is_one_of(key, {"total", "totals", "grandtotal", "subtotal", "sum", "summe", "gesamt", "итого", "合计", "总计",
                      "小计", "总和", "求和", "汇总", "合計", "總計"})) {
    return SummaryWord::total;
  }
  const bool statistic =
      is_one_of(key, {"mean",       "average", "avg",    "median", "min",      "max",   "minimum", "maximum",
                      "std",        "stdev",   "stddev", "sd",     "variance", "count", "overall", "standarddeviation",
                      "mittelwert", "moyenne", "平均",   "平均值", "平均数",   "均值",  "中位数",  "最大",
                      "最小",       "最大值",  "最小值", "标准差", "方差"});
  return statistic ? SummaryWord::statistic : SummaryWord::none;
}

bool mentions_summary(std::string_view text) {
  const auto is_summary = [](std::string_view word) { return summary_word(word) != SummaryWord::none; };
  // Chinese has no spaces, and its two-character summary words come last.
  constexpr std::size_t two_characters = 6;
  return is_summary(text) || std::ranges::any_of(split(text, ' '), is_summary) ||
         (!is_ascii(text) && text.size() > two_characters && is_summary(text.substr(text.size() - two_characters)));
}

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
