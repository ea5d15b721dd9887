#include "io/table/dates.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "data/times.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

constexpr std::array<std::string_view, 12> month_names{"january",   "february", "march",    "april",
                                                       "may",       "june",     "july",     "august",
                                                       "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> weekday_names{"monday", "tuesday",  "wednesday", "thursday",
                                                        "friday", "saturday", "sunday"};

/// A run of digits. Without any, its length is 0.
struct DateField {
  int value = 0;
  std::size_t length = 0;
};

/// Takes the parts of a date from the front of text in lower case.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  /// Takes one of these characters and returns it, or returns 0.
  char take_one_of(std::string_view letters) {
    if (done() || std::ranges::find(letters, rest_.front()) == letters.end()) return 0;
    const char taken = rest_.front();
    rest_.remove_prefix(1);
    return taken;
  }

  void skip(std::string_view letters) {
    while (take_one_of(letters) != 0) {
    }
  }

  DateField field(std::size_t longest = 4) {
    DateField result;
    for (; result.length < longest && !done() && is_digit(rest_.front()); ++result.length, rest_.remove_prefix(1)) {
      result.value = result.value * 10 + (rest_.front() - '0');
    }
    return result;
  }

  /// Takes one of these names, or its first three letters or more, and returns its position from 1. Otherwise 0.
  template <std::size_t Count>
  int name(const std::array<std::string_view, Count>& names) {
    const auto word =
        rest_.substr(0, std::ranges::find_if(rest_, [](char c) { return c < 'a' || c > 'z'; }) - rest_.begin());
    if (word.size() < 3) return 0;
    const auto found = std::ranges::find_if(names, [&](std::string_view each) { return each.starts_with(word); });
    if (found == names.end()) return 0;
    rest_.remove_prefix(word.size());
    return static_cast<int>(found - names.begin()) + 1;
  }

 private:
  std::string_view rest_;
};

constexpr DateField first_day{1, 1};

DateReadings only_reading(double seconds) {
  return {seconds, seconds, seconds, seconds};
}

double midnight_of(DateField year, DateField month, DateField day) {
  if ((year.length != 2 && year.length != 4) || month.length > 2 || day.length > 2) return no_value;
  if (year.length == 2) year.value += year.value < 69 ? 2000 : 1900;  // The rule of POSIX.
  return year.value < 1000 ? no_value : midnight_on(year.value, month.value, day.value);
}

double seconds_of_day(int hour, int minute, double second) {
  const double seconds = hour * 3600.0 + minute * 60.0 + second;
  return minute < 60 && second < 61 && seconds <= seconds_per_day ? seconds : no_value;
}

/// Seconds ahead of UTC, after "z", "+08:00" or "gmt-5". NaN if none of them follows.
double take_utc_offset(DateScanner& text) {
  text.skip(" ");
  const bool is_named = text.take("z") || text.take("utc") || text.take("gmt");
  const char sign = text.take_one_of("+-");
  if (sign == 0) return is_named ? 0 : no_value;
  const int hours = text.field(2).value;
  text.take(":");
  return (sign == '-' ? -60 : 60) * (hours * 60 + text.field(2).value);
}

enum class HalfOfDay { unstated, morning, afternoon };

HalfOfDay take_half_of_day(DateScanner& text) {
  text.skip(" ");
  if (text.take("am") || text.take("a.m.") || text.take("上午")) return HalfOfDay::morning;
  return text.take("pm") || text.take("p.m.") || text.take("下午") ? HalfOfDay::afternoon : HalfOfDay::unstated;
}

/// The time of day that is the rest of the text, or NaN. A bare hour, a point for a colon and an offset need a date.
double take_clock(DateScanner& text, bool after_date, double& offset) {
  const std::string_view colons = after_date ? ":." : ":";
  HalfOfDay half = take_half_of_day(text);
  text.skip(" ");
  DateField hour = text.field(2);
  const bool in_words = text.take("时") || text.take("点") || text.take("時");
  const bool has_colon = text.take_one_of(colons) != 0;
  const DateField minute = text.field(2);
  if (!text.take("分")) text.take_one_of(colons);
  double second = text.field(2).value;
  if (text.take_one_of(".,") != 0) {
    const DateField fraction = text.field(9);
    second += fraction.value / std::pow(10.0, static_cast<double>(fraction.length));
  }
  text.take("秒");
  if (half == HalfOfDay::unstated) half = take_half_of_day(text);
  if (half != HalfOfDay::unstated && hour.value <= 12)
    hour.value = hour.value % 12 + (half == HalfOfDay::afternoon ? 12 : 0);
  offset = after_date ? take_utc_offset(text) : no_value;
  const bool is_clock = after_date || in_words || (has_colon && minute.length == 2) || half != HalfOfDay::unstated;
  if (hour.length == 0 || !is_clock || !text.done()) return no_value;
  return seconds_of_day(hour.value, minute.value, second) - (std::isnan(offset) ? 0 : offset);
}

void skip_ordinal(DateScanner& text) {
  if (!text.take("st") && !text.take("nd") && !text.take("rd")) text.take("th");
}

/// After the month of "March 4, 2020", "Mar 2020" or "Mar-20".
double take_after_month_name(DateScanner& text, int month) {
  text.skip(".");
  const char separator = text.take_one_of(" -/");
  const DateField first = text.field();
  if (first.length == 4 || (text.done() && separator == '-')) return midnight_of(first, {month, 2}, first_day);
  skip_ordinal(text);
  text.skip(" ,-/");
  return midnight_of(text.field(), {month, 2}, first);
}

/// After "2020年".
double take_chinese_date(DateScanner& text, DateField year) {
  text.skip(" ");
  if (text.done()) return year.length == 4 ? midnight_of(year, first_day, first_day) : no_value;
  const DateField month = text.field();
  if (!text.take("月")) return no_value;
  text.skip(" ");
  if (text.done()) return midnight_of(year, month, first_day);
  const DateField day = text.field();
  if (!text.take("日")) text.take("号");
  return midnight_of(year, month, day);
}

/// After the first number and separator of "2020-03-04", "03/04/2020" or "2020-03".
DateReadings take_numeric_date(DateScanner& text, DateField first, char separator) {
  const DateField second = text.field();
  if (text.done() && separator != '.') {
    if (first.length == 4) return only_reading(midnight_of(first, second, first_day));
    return only_reading(second.length == 4 ? midnight_of(second, first, first_day) : no_value);
  }
  if (text.take_one_of({&separator, 1}) == 0) return only_reading(no_value);
  const DateField third = text.field();
  if (first.length == 4) return only_reading(midnight_of(first, second, third));
  const bool could_be_clock = separator == '.' && second.length == 2 && third.length == 2 && text.done();
  return {midnight_of(third, second, first), midnight_of(third, first, second), midnight_of(first, second, third),
          could_be_clock ? seconds_of_day(first.value, second.value, third.value) : no_value};
}

DateReadings take_date(DateScanner& text) {
  if (text.name(weekday_names) != 0) text.skip(" ,.");
  if (const int month = text.name(month_names)) return only_reading(take_after_month_name(text, month));
  const DateField first = text.field(8);
  if (first.length == 0) return only_reading(no_value);
  if (first.length == 8) return only_reading(text.done() ? no_value : time_from_digits(first.value));
  if (text.take("年")) return only_reading(take_chinese_date(text, first));
  skip_ordinal(text);
  const char separator = text.take_one_of("-/. ");
  if (first.length == 4 && text.take("q")) {
    return only_reading(midnight_of(first, {3 * text.field(1).value - 2, 2}, first_day));
  }
  if (const int month = text.name(month_names)) {
    text.skip(" ,-/.");
    const DateField last = text.field();
    return only_reading(first.length == 4 ? midnight_of(first, {month, 2}, last)
                                          : midnight_of(last, {month, 2}, first));
  }
  return separator == 0 || separator == ' ' ? only_reading(no_value) : take_numeric_date(text, first, separator);
}

void skip_chinese_weekday(DateScanner& text) {
  text.skip(" ");
  if (!text.take("星期") && !text.take("周")) return;
  for (const std::string_view day : {"一", "二", "三", "四", "五", "六", "日", "天"}) {
    if (text.take(day)) return;
  }
}

DateReadings read_folded_date(std::string_view spelling, double& offset) {
  offset = no_value;
  DateScanner text(spelling);
  DateReadings readings = take_date(text);
  if (!any_reading(readings)) {
    DateScanner again(spelling);
    return only_reading(take_clock(again, false, offset));
  }
  skip_chinese_weekday(text);
  if (text.done()) return readings;
  text.skip(" ,tT_");
  const double clock = take_clock(text, true, offset);
  for (double& reading : readings) reading += clock;
  return readings;
}

/// The start of "start - end". An end may leave out the date, so either both have a clock or neither.
DateReadings read_period(std::string_view spelling, double& offset) {
  for (const std::string_view link : {"-", "~", "/", " to ", "至"}) {
    for (std::size_t at = spelling.find(link); at != std::string_view::npos; at = spelling.find(link, at + 1)) {
      const std::string_view start = trimmed(spelling.substr(0, at));
      const std::string_view end = trimmed(spelling.substr(at + link.size()));
      if ((start.find(':') == std::string_view::npos) != (end.find(':') == std::string_view::npos)) continue;
      const DateReadings ends = read_folded_date(end, offset);
      DateReadings starts = read_folded_date(start, offset);
      for (std::size_t order = 0; order < starts.size(); ++order) {
        if (std::isnan(ends[order])) starts[order] = no_value;
      }
      if (any_reading(starts)) return starts;
    }
  }
  return only_reading(no_value);
}

}  // namespace

bool any_reading(const DateReadings& readings) {
  return std::ranges::any_of(readings, [](double seconds) { return !std::isnan(seconds); });
}

DateReadings read_date(std::string_view text) {
  double offset = no_value;
  return read_date(text, offset);
}

DateReadings read_date(std::string_view text, double& offset) {
  offset = no_value;
  constexpr std::size_t shortest = 3;
  constexpr std::size_t longest = 80;
  if (text.size() < shortest || text.size() > longest) return only_reading(no_value);
  // Most dates need no folding, which would cost more than reading them.
  DateReadings readings = read_folded_date(text, offset);
  if (any_reading(readings)) return readings;
  const std::string spelling = folded(text);
  readings = read_folded_date(spelling, offset);
  return any_reading(readings) ? readings : read_period(spelling, offset);
}

double time_from_digits(double number) {
  if (!(number >= 1e7 && number < 1e14) || number != std::floor(number)) return no_value;
  const std::string digits = std::to_string(static_cast<long long>(number));
  DateScanner text(digits);
  const DateField year = text.field(4);
  const DateField month = text.field(2);
  const double midnight = midnight_of(year, month, text.field(2));
  if (digits.size() % 2 != 0 || year.value < 1800 || year.value > 2200) return no_value;
  double offset = no_value;
  return text.done() ? midnight : midnight + take_clock(text, true, offset);
}

}  // namespace flockfit::data
