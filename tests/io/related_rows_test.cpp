#include <algorithm>
#include <cmath>

#include "data/folds.hpp"
#include "data/groups.hpp"
#include "io/made_tables.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::data;
using namespace flockfit::testing;

namespace {

Column walk_column(const std::string& name, std::size_t rows, std::uint64_t seed) {
  Random random(seed, name);
  double level = 0;
  return made_column(name, rows, [&](double) { return level += random.uniform() - 0.5; });
}

Tables walks(std::size_t rows, std::uint64_t seed = 0) {
  return tables_of({walk_column("a", rows, seed), walk_column("b", rows, seed), walk_column("y", rows, seed)});
}

Tables noise_beside(const Column& column) {
  const std::size_t rows = column.values.size();
  return tables_of({column, noise_column("a", rows), noise_column("y", rows)});
}

Indices repeated_rows(std::size_t rows, std::size_t distinct) {
  Indices chosen = positions(0, rows);
  for (std::size_t& row : chosen) row %= distinct;
  return chosen;
}

Tables sorted_by(const Tables& tables, std::size_t column) {
  Indices rows = positions(0, tables.main.rows());
  std::ranges::sort(rows, {}, [&](std::size_t row) { return tables.main.columns[column].values[row]; });
  return with_rows(tables, rows);
}

bool overlap(const std::vector<double>& a, const std::vector<double>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

/// Whether a value of the table's first column is on both sides of the test split, or of a fold.
bool parts_first_column(const Tables& tables, const DatasetSpec& spec) {
  const Dataset dataset = dataset_of(tables, spec);
  const auto values_of = [&](Indices rows) {
    for (std::size_t& row : rows) --row;
    return picked(tables.main.columns[0].values, rows);
  };
  const std::vector<double> train = values_of(dataset.train.rows);
  const Validation plan = plan_validation(dataset.train, spec.validation, dataset.ordered, spec.seed);
  return overlap(train, values_of(dataset.test.rows)) || std::ranges::any_of(plan.folds, [&](const Fold& fold) {
           return overlap(picked(train, fold.train), picked(train, fold.held));
         });
}

}  // namespace

TEST_CASE("drifting rows are in time order, unless they are shuffled or sorted") {
  const std::uint64_t seed = GENERATE(0U, 1U, 2U, 3U);
  const Tables tables = walks(400, seed);
  const Dataset dataset = dataset_of(tables);
  CHECK(dataset.split.kind == SplitKind::ordered);
  CHECK(dataset.test.rows == positions(321, 401));
  CHECK_THAT(dataset.split.reason, mentions("drift") && mentions("data.ordered = false"));
  CHECK(dataset_of(tables, {.data = {.ordered = false}}).split.kind == SplitKind::random);

  Indices shuffled = positions(0, 400);
  Random(seed, "shuffle").shuffle(shuffled);
  CHECK(dataset_of(with_rows(tables, shuffled)).split.kind == SplitKind::random);
  CHECK(dataset_of(sorted_by(tables, GENERATE(0U, 2U))).split.kind == SplitKind::random);

  const Tables pasted = with_rows(tables, repeated_rows(GENERATE(480U, 800U), 400));
  CHECK(dataset_of(pasted).ordered);
  CHECK_FALSE(parts_first_column(pasted, {}));
}

TEST_CASE("replicates stay on one side of the test split and of each fold") {
  Tables tables = with_rows(noise_beside(noise_column("b", 40)), repeated_rows(130, 40));
  tables.main.columns.back() = noise_column("y", 130);
  tables.main.columns.insert(tables.main.columns.begin() + 1, made_column("No.", 130, [](double row) { return row; }));
  const ValidationMethod method = GENERATE(ValidationMethod::kfold, ValidationMethod::holdout, ValidationMethod::loo);
  CHECK_FALSE(parts_first_column(tables, {.validation = {.method = method}, .seed = GENERATE(0U, 1U)}));
  CHECK_FALSE(parts_first_column(tables, {.validation = {.folds = 50}}));
  CHECK(dataset_of(tables).split.kind == SplitKind::random);
  CHECK(parts_first_column(tables, {.validation = {.auto_group = false}}));
}

TEST_CASE("the few settings of an experiment are no groups") {
  const Column dose = made_column("dose", 60, [](double row) { return std::fmod(row, 4); });
  CHECK(dataset_of(tables_of({dose, noise_column("y", 60)})).train.groups.empty());
}

TEST_CASE("a repeated identifier groups the rows and is no feature") {
  const char* name = GENERATE("patient_id", "SubjectID", "Batch No.", "store_id", "样品编号");
  const Tables tables = noise_beside(made_column(name, 120, [](double row) { return std::fmod(row, 24); }));
  const Dataset dataset = dataset_of(tables);
  CHECK(dataset.split.kind == SplitKind::grouped);
  CHECK_THAT(dataset.split.reason, mentions(name) && mentions("validation.auto_group"));
  CHECK(names_in(dataset.schema) == "a");
  CHECK_FALSE(parts_first_column(tables, {}));
  CHECK_FALSE(parts_first_column(tables, {.data = {.ignore = {name}}}));
  CHECK(dataset_of(tables, {.data = {.features = {name, "a"}}}).split.kind == SplitKind::random);
}

TEST_CASE("codes, and identifiers with few values, are features") {
  const auto [name, values] = GENERATE(std::pair{"area_code", 24}, std::pair{"store_id", 4});
  const Column column = made_column(name, 120, [count = values](double row) { return std::fmod(row, count); });
  CHECK(dataset_of(noise_beside(column)).schema.features.size() == 2);
}

TEST_CASE("an identifier that spans all dates leaves the split in time alone") {
  Tables tables = noise_beside(made_column("store_id", 200, [](double row) { return std::fmod(row, 20); }));
  tables.main.columns.push_back(date_column(200));
  CHECK(dataset_of(tables).test.rows == positions(161, 201));
}

TEST_CASE("a counter with a gap, a repeat or an empty cell is no feature, but a swept factor is") {
  const double jump = GENERATE(-1.0, 7.0, no_value);
  const Column counter = made_column("n", 60, [&](double row) {
    if (std::isnan(jump)) return row == 30 ? no_value : row;
    return row < 30 ? row : row + jump;
  });
  CHECK(names_in(dataset_of(noise_beside(counter)).schema) == "a");
  const Column swept = made_column("n", 60, [](double row) { return std::fmod(row, 20); });
  CHECK(names_in(dataset_of(noise_beside(swept)).schema) == "n, a");
}

TEST_CASE("a column that varies only by rounding is constant") {
  const auto between = [](double low, double high) {
    const Column column = made_column("setting", 40, [&](double row) { return std::fmod(row, 2) == 0 ? low : high; });
    return names_in(dataset_of(noise_beside(column)).schema);
  };
  CHECK(between(0.3, 0.1 + 0.2) == "a");
  CHECK(between(1.7e9, 1.7e9 + 0.001) == "setting, a");
  CHECK(between(1e-20, 2e-20) == "setting, a");
}

TEST_CASE("a column of marks and empty cells is a feature, unless it is all but constant") {
  const Column marks = made_column("smoker", 40, [](double row) { return std::fmod(row, 3) == 0 ? 1 : no_value; });
  const Dataset marked = dataset_of(noise_beside(marks));
  REQUIRE(names_in(marked.schema) == "smoker, a");
  for (std::size_t row = 0; row < marked.train.size(); ++row) {
    CHECK(marked.train.x(row, 0) == (marked.train.rows[row] % 3 == 1 ? 1 : 0));
  }
  const Column gaps = made_column("smoker", 40, [](double row) { return row < 4 ? no_value : 1; });
  CHECK_THAT(said(dataset_of(noise_beside(gaps)).notes), mentions("just one value beside empty cells: 'smoker'"));
  const Column ones = made_column("setting", 40, [](double) { return 1; });
  CHECK_THAT(said(dataset_of(noise_beside(ones)).notes), mentions("constant or empty in the training rows: 'setting'"));
}

TEST_CASE("a target is guessed by its name or place, and a doubtful one is asked for") {
  const auto named = [](const std::vector<std::string>& names) {
    Tables tables = tables_of({});
    for (const std::string& name : names) tables.main.columns.push_back(noise_column(name, 30));
    return tables;
  };
  const auto guess = [](const Tables& tables) { return target_names(tables, {}).front(); };
  CHECK(guess(named({"TARGETVAR", "u", "v"})) == "TARGETVAR");
  CHECK(guess(named({"y", "x1", "x2"})) == "y");
  CHECK(guess(named({"x", "y", "height"})) == "height");
  CHECK_THAT(said(dataset_of(named({"a", "b"})).notes), mentions("'b' is a guess"));
  CHECK(dataset_of(named({"a", "b"}), {.data = {.target = {"b"}}}).notes.empty());
  CHECK_THROWS_WITH(guess(named({"label", "target", "a"})), mentions("--target"));

  Tables tables = named({"a", "b"});
  tables.main.columns.back().hidden = true;
  CHECK_THROWS_WITH(guess(tables), mentions("hidden"));
  tables.main.columns.back() = made_column("n", 30, [](double row) { return row; });
  CHECK_THROWS_WITH(guess(tables), mentions("numbers the rows"));

  std::vector<std::string> spectrum;
  for (int length = 900; length < 930; length += 2) spectrum.push_back(std::to_string(length) + " nm");
  CHECK(guess(named(spectrum)) == "928 nm");
  spectrum.insert(spectrum.begin(), "octane");
  CHECK_THROWS_WITH(guess(named(spectrum)), mentions("spectrum"));
}
