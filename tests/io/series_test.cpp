#include "data/series/series.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numbers>

#include "data/folds.hpp"
#include "io/made_tables.hpp"
#include "io/prepare/row_times.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::data;
using namespace flockfit::testing;

namespace {

Column ramp(std::size_t rows) {
  return made_column("y", rows, [](double row) { return 10 * row; });
}

DatasetSpec series_spec(const SeriesOptions& options) {
  return {.series = options};
}

/// Hourly, with a column that is known in advance, one that is not, gaps, repeated times and missing cells.
Tables ragged_series(std::uint64_t seed) {
  constexpr std::size_t rows = 400;
  Tables tables = tables_of({date_column(rows, 3600), noise_column("plan", rows, seed),
                             noise_column("wind", rows, seed), noise_column("y", rows, seed)});
  Random random(seed, "ragged");
  Indices kept;
  for (std::size_t row = 0; row < rows; ++row) {
    if (random.below(15) == 0) tables.main.columns[2].values[row] = no_value;
    kept.insert(kept.end(), random.below(12) == 0 ? 2 * random.below(2) : 1, row);
  }
  return with_rows(tables, kept);
}

/// The next times of a series that has these.
std::string continuation(const std::vector<double>& times, bool dated, TimeIndex steps) {
  const TimeGrid grid = grid_through(times, usual_spacing(times, dated));
  std::vector<std::string> texts{grid.spacing.text()};
  for (TimeIndex step = 1; step <= steps; ++step) texts.push_back(grid.text_of(grid.index_of(times.back()) + step));
  return join(texts, "; ");
}

std::vector<double> days_after_a_monday(std::vector<double> days) {
  for (double& time : days) time = a_monday + time * day;
  return days;
}

}  // namespace

TEST_CASE("a series keeps its spacing: hours, weekdays, months, years and plain numbers") {
  CHECK(continuation(days_after_a_monday({0, 0.25, 0.5, 1.25, 1.5}), true, 2) ==
        "6 hours; 2018-01-02 18:00:00; 2018-01-03 00:00:00");
  CHECK(continuation(days_after_a_monday({0, 1, 2, 3, 4, 7, 8, 10, 11, 14, 15, 16, 17}), true, 2) ==
        "1 weekday; 2018-01-19; 2018-01-22");
  CHECK(continuation(days_after_a_monday({0, 31, 59, 90}), true, 2) == "1 month; 2018-05-01; 2018-06-01");
  CHECK(continuation(days_after_a_monday({30, 58, 89, 119}), true, 2) == "1 month; 2018-05-31; 2018-06-30");
  CHECK(continuation(days_after_a_monday({0, 90, 181, 273}), true, 1) == "3 months; 2019-01-01");
  CHECK(continuation(days_after_a_monday({0, 365, 730}), true, 1) == "1 year; 2021-01-01");
  CHECK(continuation(days_after_a_monday({0, 28, 56, 84}), true, 1) == "4 weeks; 2018-04-23");
  CHECK(continuation({0.1, 0.2, 0.3, 0.4, 0.7}, false, 1) == "0.1; 0.8");
}

TEST_CASE("times come from a date and an hour, from parts, or from packed digits") {
  const auto first_time = [](const std::vector<double>& cells) {
    Table table;
    for (const double cell : cells) table.columns.push_back({.values = {cell}});
    std::vector<const Column*> parts;
    parts.reserve(cells.size());
    for (const Column& column : table.columns) parts.push_back(&column);
    return row_times(table, parts).values.front() - a_monday;
  };
  CHECK(first_time({20180102, 24}) == 2 * day);
  CHECK(first_time({201802}) == 31 * day);
  CHECK(first_time({2018, 1, 2, 6, 30}) == day + 6.5 * 3600);
  CHECK_THROWS_WITH(first_time({2018, 2, 30}), mentions("no date"));
  CHECK_THROWS_WITH(first_time({20180102, 96}), mentions("0 to 24"));
}

TEST_CASE("lags go by time, and gaps and repeats are reported") {
  Indices rows = positions(0, 50);
  rows.erase(rows.begin() + 20);
  rows.push_back(5);
  Random(1, "order").shuffle(rows);
  const std::vector<Dataset> forms = forms_of(with_rows(tables_of({date_column(50), ramp(50)}), rows),
                                              series_spec({.lags = Indices{1, 3}, .calendar = false}));
  const Samples& levels = forms[0].train;
  CHECK(names_in(forms[0].schema) == "y lag 1, y lag 3");
  CHECK(((levels.y - levels.x.col(0)).array() == 10).all());
  CHECK(((levels.y - levels.x.col(1)).array() == 30).all());
  CHECK(std::ranges::count(levels.times, a_monday + 21 * day) == 0);
  CHECK(names_in(forms[1].schema) == "y lag 3 less lag 1");
  CHECK((forms[1].train.y.array() == 10).all());
  CHECK(forms[1].train.actual() == levels.y);
  CHECK_THAT(said(forms[0].warnings), mentions("1 gap with 1 missing value in all, the first at 2018-01-21") &&
                                          mentions("repeated time, the first at 2018-01-06"));
}

TEST_CASE("no sample changes with what comes after its origin") {
  const std::uint64_t seed = GENERATE(0, 1, 2, 3);
  Random random(seed, "options");
  const SeriesOptions options{.lags = seed % 2 == 0 ? Indices{} : Indices{1 + random.below(3), 5, 30},
                              .horizon = 1 + 9 * seed,
                              .known = {"plan"}};
  Tables tables = ragged_series(seed);
  const std::vector<Dataset> before = forms_of(tables, series_spec(options));
  const double cut = before[0].test.origins[random.below(before[0].test.size() / 2)];
  std::vector<Column>& columns = tables.main.columns;
  for (std::size_t row = 0; row < tables.main.rows(); ++row) {
    if (columns[0].values[row] > cut) columns[2].values[row] = columns[3].values[row] = 1000;
  }
  const std::vector<Dataset> after = forms_of(tables, series_spec(options));
  for (std::size_t form = 0; form < before.size(); ++form) {
    CHECK(Json(after[form].schema) == Json(before[form].schema));
    CHECK(same_cells(after[form].train.x, before[form].train.x));
    CHECK(after[form].train.y == before[form].train.y);
    Indices early = positions(0, before[form].test.size());
    std::erase_if(early, [&](std::size_t sample) { return before[form].test.origins[sample] > cut; });
    REQUIRE_FALSE(early.empty());
    CHECK(same_cells(after[form].test.subset(early).x, before[form].test.subset(early).x));
    CHECK(after[form].test.subset(early).offset == before[form].test.subset(early).offset);
    CHECK(after[form].naive[1].predicted(early) == before[form].naive[1].predicted(early));
  }
}

TEST_CASE("every training target is known at the first origin that it is judged from") {
  const Dataset dataset = dataset_of(ragged_series(5), series_spec({.horizon = GENERATE(1U, 6U, 24U)}));
  const Samples& train = dataset.train;
  CHECK(std::ranges::is_sorted(train.times));
  CHECK(train.times.back() <= std::ranges::min(dataset.test.origins));
  const ValidationMethod method = GENERATE(ValidationMethod::rolling, ValidationMethod::holdout);
  for (const Fold& fold : plan_validation(train, {.method = method}, true, 0).folds) {
    CHECK(train.times[fold.train.back()] <= std::ranges::min(picked(train.origins, fold.held)));
  }
}

TEST_CASE("a horizon forecasts each step from each origin, beside the naive forecasts") {
  const Dataset dataset = dataset_of(tables_of({date_column(100), ramp(100)}), series_spec({.horizon = 10}));
  const Samples& test = dataset.test;
  CHECK(test.size() == 20 * 10 - 45);
  for (std::size_t sample = 0; sample < test.size(); ++sample) {
    const auto step = static_cast<double>(test.steps[sample]);
    CHECK(test.times[sample] - test.origins[sample] == step * day);
    CHECK(dataset.naive[0].predicted[sample] == test.y(sample) - 10 * step);
    CHECK(dataset.naive[1].predicted[sample] == test.y(sample) - (step <= 7 ? 70 : 140));
  }
}

TEST_CASE("a long test period is thinned, though the least stride divides the season") {
  const Dataset dataset =
      dataset_of(tables_of({date_column(8000, 3600), ramp(8000)}), series_spec({.horizon = 168, .form = Form::level}));
  CHECK(dataset.test.size() <= 250'000);
  CHECK(dataset.test.target_count() == 1600);
}

TEST_CASE("calendar features come with two cycles of history") {
  const auto names = [](std::size_t rows, double spacing) {
    return names_in(
        dataset_of(tables_of({date_column(rows, spacing), ramp(rows)}), series_spec({.lags = std::size_t{1}})).schema);
  };
  CHECK(names(40, 3600) == "y lag 1");
  CHECK(names(100, 3600) == "y lag 1, hour sine, hour cosine");
  CHECK(names(100, day) == "y lag 1, weekday sine, weekday cosine");
  CHECK(names(200, 7 * day) == "y lag 1, day of year sine, day of year cosine");
}

TEST_CASE("a single column is a series, whose season its values show") {
  const auto season = [](double period, double height) {
    Column column = noise_column("y", 500);
    for (std::size_t row = 0; row < 500; ++row)
      column.values[row] += 0.05 * row + height * std::sin(2 * std::numbers::pi * row / period);
    return dataset_of(tables_of({column})).schema.series->season;
  };
  CHECK(season(12, 2) == 12);
  CHECK(season(5, 1) == 5);
  CHECK(season(24, 3) == 24);
  CHECK(season(12, 0) == 1);
}

TEST_CASE("a block of hours is the series that its cells make") {
  constexpr std::size_t days = 20;
  const Column values = noise_column("value", 24 * days);
  std::vector<Column> block{date_column(days)};
  for (std::size_t hour = 0; hour < 24; ++hour) {
    block.push_back(
        made_column(std::to_string(hour + 1), days, [&](double row) { return values.values[24 * row + hour]; }));
  }
  block.push_back(noise_column("total", days));
  const Dataset wide = dataset_of(tables_of(block));
  const Dataset tall = dataset_of(tables_of({date_column(24 * days, 3600), values}));
  CHECK(wide.train.x == tall.train.x);
  CHECK(wide.test.times == tall.test.times);
  CHECK(wide.test.rows.back() == days);
  CHECK_FALSE(dataset_of(tables_of(block), {.data = {.target = {"total"}}}).schema.is_series());
}

TEST_CASE("a test file carries the series on") {
  const Tables whole = tables_of({date_column(100), noise_column("y", 100)});
  Tables parts = with_rows(whole, positions(0, 80));
  parts.test = with_rows(whole, positions(80, 100)).main;
  CHECK(dataset_of(parts).test.x == dataset_of(whole).test.x);
  parts.test = whole.main;
  CHECK_THROWS_WITH(dataset_of(parts), mentions("data.test_path"));
}

TEST_CASE("a series' schema survives JSON, and needs only the columns that it keeps") {
  const Schema schema =
      dataset_of(ragged_series(0), series_spec({.lags = std::size_t{1}, .known = {"plan"}, .calendar = false})).schema;
  REQUIRE(names_in(schema) == "y lag 1, wind lag 1, plan, plan lag 1");
  Json json = schema.with_features({0, 2});
  CHECK(Json(json.get<Schema>()) == json);
  CHECK(json.get<Schema>().known_columns().at(1).name == "plan");
  CHECK(json.get<Schema>().known_columns().size() == 3);
  json["series"]["inputs"][1]["number"] = 1;
  CHECK_THROWS_WITH(json.get<Schema>(), mentions("inputs"));
}

TEST_CASE("impossible series options are refused by name") {
  const auto prepared = [](const SeriesOptions& options) {
    return dataset_of(tables_of({date_column(40), ramp(40)}), series_spec(options));
  };
  CHECK_THROWS_WITH(prepared({.lags = Indices{0, 1}}), mentions("series.lags"));
  CHECK_THROWS_WITH(prepared({.lags = std::size_t{30}}), mentions("too few"));
  CHECK_THROWS_WITH(prepared({.lags = std::size_t{1} << 60}), mentions("series.lags"));
  CHECK_THROWS_WITH(prepared({.horizon = 0}), mentions("series.horizon"));
  CHECK_THROWS_WITH(prepared({.horizon = SIZE_MAX}), mentions("series.horizon"));
  CHECK_THROWS_WITH(prepared({.season = 100}), mentions("series.season"));
}
