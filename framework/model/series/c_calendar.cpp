#include "model/series/c_calendar.hpp"

#include <fmt/format.h>

#include <string_view>

namespace flockfit::model {
namespace {

constexpr std::string_view series_comment_source = R"( *
 * The model forecasts one step of a series from its origin, which is the last time with a known value.
 * "lag 1" is the value at the origin, "lag 2" the one before it, and so on. "forecast step" counts from 1.
 * "season N" is the latest value, among those that the lags may read, a multiple of N steps before the forecast's time.
 * "less lag N" is a value minus that lag. A column's name alone is its value at the forecast's time. Its "change" is
 * that minus its value at the shortest lag, or if it is not known in advance, its change in the step up to that lag.
 *
 *   double {0}_predict_at(double time, const double *features);
 *
 * does the same, but makes the sine and cosine features itself, whatever their places in `features` hold.
 * `time` is the time that is forecast, {1}.
)";

constexpr std::string_view dates_source = R"(
/* Seconds since 1970 on the series' own clock. The year is in full, and months and days count from 1. */
static inline double {0}_time(int year, int month, int day, int hour, int minute) {{
  const long years = year - (month < 3), months = (month + 9) % 12;
  const long days = 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day - 719469L;
  return 86400.0 * (double)days + 3600.0 * hour + 60.0 * minute;
}}

/* How much of the day (0), of the week from Monday (1) or of the year (2) has passed. */
static inline double {0}_phase(double time, int cycle) {{
  const double day = floor(time / 86400);
  int year;
  if (cycle == 0 || isnan(time)) return time / 86400 - day;
  if (cycle == 1) return (day + 3 - 7 * floor((day + 3) / 7)) / 7;
  year = 1971 + (int)floor(day / 365.2425);
  while ({0}_time(year, 1, 1, 0, 0) > time) --year;
{1}}}
)";

constexpr std::string_view by_days_source =
    R"(  return (86400 * day - {0}_time(year, 1, 1, 0, 0)) / ({0}_time(year + 1, 1, 1, 0, 0) - {0}_time(year, 1, 1, 0, 0));
)";

constexpr std::string_view by_months_source = R"(  {{
    int month = 12;
    while ({0}_time(year, month, 1, 0, 0) > time) --month;
    return (month - 1) / 12.0;
  }}
)";

constexpr std::string_view predict_at_source = R"(
static inline double {0}_predict_at(double time, const double *features) {{
  const double turn = 6.283185307179586;
  double all[{0}_feature_count];
  long i;
  for (i = 0; i < {0}_feature_count; ++i) all[i] = features[i];
{1}  return {0}_predict(all);
}}
)";

}  // namespace

std::string series_comment(const data::SeriesLayout& layout, const std::string& prefix) {
  return fmt::format(series_comment_source, prefix,
                     layout.spacing.is_dated()
                         ? fmt::format("on the local clock: {}_time(year, month, day, hour, minute)", prefix)
                         : "as `flockfit forecast` numbers it");
}

std::string calendar_functions(const data::SeriesLayout& layout, const std::string& prefix) {
  std::string statements;
  for (std::size_t k = 0; k < layout.inputs.size(); ++k) {
    const data::Input& input = layout.inputs[k];
    if (input.source != data::Source::sine && input.source != data::Source::cosine) continue;
    statements += fmt::format("  all[{}] = {}(turn * {});\n", k, input.source == data::Source::sine ? "sin" : "cos",
                              layout.spacing.is_dated() ? fmt::format("{}_phase(time, {})", prefix, input.number)
                                                        : fmt::format("fmod(time, {0}) / {0}", input.number));
  }
  if (statements.empty()) statements = "  (void)time;\n  (void)turn;\n";
  const std::string year_phase = layout.spacing.unit == data::TimeUnit::month ? fmt::format(by_months_source, prefix)
                                                                              : fmt::format(by_days_source, prefix);
  return (layout.spacing.is_dated() ? fmt::format(dates_source, prefix, year_phase) : "") +
         fmt::format(predict_at_source, prefix, statements);
}

}  // namespace flockfit::model
