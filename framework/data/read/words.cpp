#include "data/read/words.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>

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

/// The ASCII form of the three-byte character that starts the text, or 0 if it has none.
char narrow_form(std::string_view text) {
  if (text.size() < 3 || (static_cast<unsigned char>(text[0]) & 0xF0) != 0xE0) return 0;
  const char32_t code = (text[0] & 0x0F) << 12 | (text[1] & 0x3F) << 6 | (text[2] & 0x3F);
  if (code >= U'！' && code <= U'～') return static_cast<char>(code - U'！' + '!');
  if (code == U'−' || code == U'–' || code == U'—') return '-';
  return code == U'’' ? '\'' : '\0';
}

/// Lowers the two-byte capitals of Western European, Greek and Cyrillic text.
void lower_wide_capitals(std::string& text) {
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    if ((static_cast<unsigned char>(text[i]) & 0xE0) != 0xC0) continue;
    char32_t code = (text[i] & 0x1F) << 6 | (text[i + 1] & 0x3F);
    const bool capital = (code >= U'À' && code <= U'Þ' && code != U'×') || (code >= U'Α' && code <= U'Ω') ||
                         (code >= U'А' && code <= U'Я');
    if (!capital) continue;
    code += 'a' - 'A';
    text[i] = static_cast<char>(0xC0 | code >> 6);
    text[i + 1] = static_cast<char>(0x80 | (code & 0x3F));
  }
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> lowercase_words) {
  const auto same = [](char letter, char lower) {
    return (letter >= 'A' && letter <= 'Z' ? letter + 32 : letter) == lower;
  };
  return std::ranges::any_of(lowercase_words,
                             [&](std::string_view word) { return std::ranges::equal(text, word, same); });
}

}  // namespace

std::optional<std::size_t> whole_number(std::string_view text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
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
  std::string result = tidy(text);
  std::size_t size = 0;
  for (std::string_view rest = result; !rest.empty();) {
    const char narrow = narrow_form(rest);
    result[size++] = narrow != 0 ? narrow : rest.front();
    rest.remove_prefix(narrow != 0 ? 3 : 1);
  }
  result.resize(size);
  lower_wide_capitals(result);
  return lowercase(result);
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

}  // namespace flockfit::data
