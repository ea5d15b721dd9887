#include "io/table/modules/number_formats.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <chrono>
#include <cmath>
#include <optional>
#include <string>

#include "io/table/spreadsheet.hpp"

namespace flockfit::data {
namespace {

using Kind = NumberFormats::Kind;

/// In a format without a date, more days than this (27 years) are a timestamp whose date is not shown.
constexpr double longest_duration = 10'000;

/// ECMA-376, part 1, 18.8.30. The numbers 27 to 36 and 50 to 58 are East Asian formats, and 71 to 81 are Thai.
Kind built_in_kind(std::size_t format) {
  const auto within = [&](std::size_t first, std::size_t last) { return format >= first && format <= last; };
  if (format == 46 || format == 79) return Kind::duration;
  if (within(18, 21) || within(32, 35) || within(45, 47) || within(55, 56) || within(75, 76) || within(78, 80))
    return Kind::clock;
  return within(14, 22) || within(27, 36) || within(50, 58) || within(71, 81) ? Kind::date : Kind::number;
}

/// Goes by the letters of a format's first section that stand outside quotes, brackets and escapes.
Kind kind_of_code(std::string code) {
  for (char& letter : code) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  std::string letters;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char letter = code[at];
    if (letter == '"' || letter == '[') {
      const std::size_t end = std::min(code.find(letter == '"' ? '"' : ']', at + 1), code.size());
      if (letter == '[' && end > at + 1 && code.find_first_not_of("hms", at + 1) == end) return Kind::duration;
      at = end;
    } else if (letter == '\\' || letter == '_' || letter == '*') {
      ++at;
    } else {
      letters += letter;
    }
  }
  // "aaa" is the East Asian day of the week. Letters after a placeholder for digits are a unit.
  const std::size_t first_of_time = std::min(letters.find_first_of("ymdh"), letters.find("aaa"));
  if (first_of_time >= std::min(letters.find_first_of("0#?"), letters.find("general"))) return Kind::number;
  const bool has_date = letters.find_first_of("yd") != std::string::npos;
  return !has_date && letters.find_first_of("hs") != std::string::npos ? Kind::clock : Kind::date;
}

bool skip(std::string_view& text, char letter) {
  const bool found = text.starts_with(letter);
  if (found) text.remove_prefix(1);
  return found;
}

/// Takes a number from the front of the text, if `suffix` follows it. A null suffix asks for nothing.
template <class Number>
std::optional<Number> take_number(std::string_view& text, char suffix = '\0') {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  std::string_view rest = text.substr(end - text.data());
  if (error != std::errc{} || (suffix != '\0' && !skip(rest, suffix))) return std::nullopt;
  text = rest;
  return number;
}

/// Takes "2020-03-04" from the front of the text, as days since 1970.
std::optional<double> take_date(std::string_view& text) {
  const auto year = take_number<short>(text, '-');
  if (!year) return std::nullopt;
  const int month = take_number<std::uint8_t>(text, '-').value_or(0);
  const int day = take_number<std::uint8_t>(text).value_or(0);
  const auto date = std::chrono::year(*year) / month / day;
  if (!date.ok() || *year < 1 || *year > 9999) return no_value;
  return std::chrono::sys_days(date).time_since_epoch().count();
}

/// Takes "T18:30:00.5", "18:30" or "PT36H15M" from the front of the text, as seconds.
double take_seconds(std::string_view& text) {
  const bool is_period = skip(text, 'P');
  skip(text, 'T');
  double seconds = 0;
  for (const char unit : {'H', 'M', 'S'}) {
    seconds = 60 * seconds + take_number<double>(text, is_period ? unit : '\0').value_or(0);
    skip(text, ':');
  }
  skip(text, 'Z');
  return seconds;
}

}  // namespace

void NumberFormats::define(std::size_t format, std::string_view code) {
  if (!code.empty()) defined_[format] = kind_of_code(std::string(code));
}

void NumberFormats::add_style(std::size_t format) {
  styles_.push_back(defined_.contains(format) ? defined_[format] : built_in_kind(format));
}

Cell NumberFormats::cell(double number, std::size_t style, std::size_t column, SheetFormatting& formatting) const {
  return cell_of_kind(number, kind_of(style), column, formatting);
}

Cell NumberFormats::cell_of_kind(double days, Kind kind, std::size_t column, SheetFormatting& formatting) const {
  if (kind == Kind::number || kind == Kind::duration) return number_cell(days);
  if (kind == Kind::clock && days >= 0 && days < longest_duration) {
    // 24:00 ends a day, and is no duration yet.
    const double seconds = std::round(days * seconds_per_day * 1000) / 1000;
    if (seconds <= seconds_per_day) return {.kind = CellKind::time, .value = seconds};
    formatting.duration_columns.insert(column);
    return number_cell(days);
  }
  const double time = time_from_serial(days, from_1904_);
  return std::isnan(time) ? number_cell(days) : Cell{.kind = CellKind::time, .value = time};
}

Cell NumberFormats::iso_cell(std::string_view text, std::size_t style, std::size_t column,
                             SheetFormatting& formatting) const {
  // The text reader knows offsets from UTC.
  if (text.find_first_of("+-", text.find(':')) != std::string_view::npos) return {.text = text};
  std::string_view rest = text;
  const std::optional<double> date = take_date(rest);
  const double seconds = take_seconds(rest);
  if (!rest.empty() || !(seconds >= 0 && seconds < longest_duration * seconds_per_day) || std::isnan(date.value_or(0)))
    return {.text = text};

  // Times and durations may be written as the date that their number of days stands for.
  double days = date ? *date + serial_of_1970(from_1904_) : 0;
  if (!from_1904_ && days >= 1 && days <= 60) --days;
  const Kind kind = kind_of(style);
  const bool shows_no_date = kind == Kind::clock || kind == Kind::duration;
  if (days == 0 || (shows_no_date && days > 0 && days < longest_duration))
    return cell_of_kind(days + seconds / seconds_per_day, shows_no_date ? kind : Kind::clock, column, formatting);
  return {.kind = CellKind::time, .value = date.value_or(0) * seconds_per_day + std::round(seconds * 1000) / 1000};
}

}  // namespace flockfit::data
