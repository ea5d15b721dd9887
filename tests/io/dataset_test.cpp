#include <algorithm>

#include "data/folds.hpp"
#include "io/made_tables.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::data;
using namespace flockfit::testing;

namespace {

Tables noise_table(std::size_t rows, std::vector<Column> before = {}) {
  for (const char* name : {"a", "b", "y"}) before.push_back(noise_column(name, rows));
  return tables_of(before);
}

Column level_column(const std::string& name, std::size_t rows, std::size_t levels) {
  Column column = made_column(
      name, rows, [&](double row) { return std::fmod(row, levels); }, ColumnType::category);
  for (std::size_t level = 0; level < levels; ++level) column.levels.push_back("level " + std::to_string(level));
  return column;
}

bool share_a_group(const Indices& a, const Indices& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

}  // namespace

TEST_CASE("folds hold each sample once and differ in size by at most one") {
  const std::size_t rows = GENERATE(7, 23, 101);
  const bool stratify = GENERATE(false, true);
  const Samples samples = dataset_of(noise_table(rows), {.data = {.test_fraction = 0}}).train;
  const Validation plan = plan_validation(samples, {.stratify = stratify}, false, rows);
  Indices held;
  for (const Fold& fold : plan.folds) {
    CHECK(fold.held.size() - rows / 5 <= 1);
    CHECK(fold.train.size() + fold.held.size() == rows);
    CHECK_FALSE(share_a_group(fold.train, fold.held));
    held.insert(held.end(), fold.held.begin(), fold.held.end());
  }
  std::ranges::sort(held);
  CHECK(held == positions(0, rows));
}

TEST_CASE("stratified folds each span the target's range") {
  const Samples samples =
      dataset_of(tables_of({noise_column("a", 100), made_column("y", 100, [](double row) { return row; })}),
                 {.data = {.test_fraction = 0}})
          .train;
  for (const Fold& fold : plan_validation(samples, {.stratify = true}, false, 3).folds) {
    for (std::size_t place = 0; place < fold.held.size(); ++place) CHECK(fold.held[place] / 5 == place);
  }
}

TEST_CASE("a group is never parted, in the test split or in any validation") {
  const ValidationMethod method =
      GENERATE(ValidationMethod::kfold, ValidationMethod::loo, ValidationMethod::holdout, ValidationMethod::rolling);
  const DatasetSpec spec{.validation = {.method = method, .folds = 3, .group = "batch"}, .seed = GENERATE(0U, 1U)};
  const Dataset dataset = dataset_of(noise_table(100, {level_column("batch", 100, 13)}), spec);
  CHECK(names_in(dataset.schema) == "a, b");
  CHECK(dataset.test.size() >= 14);
  CHECK_FALSE(share_a_group(dataset.train.groups, dataset.test.groups));
  CHECK(with_test_rows(dataset).train.groups.size() == 100);
  const Validation plan = plan_validation(dataset.train, spec.validation, dataset.ordered, spec.seed);
  REQUIRE_FALSE(plan.folds.empty());
  for (const Fold& fold : plan.folds) {
    CHECK_FALSE(share_a_group(picked(dataset.train.groups, fold.train), picked(dataset.train.groups, fold.held)));
  }
}

TEST_CASE("a subsample holds every smaller one") {
  const Samples samples = dataset_of(noise_table(100)).train;
  CHECK(std::ranges::includes(subsample(samples.size(), 50, 4), subsample(samples.size(), 20, 4)));
  CHECK(subsample(samples.size(), 500, 4) == positions(0, 80));
}

TEST_CASE("useless columns are left out, and change neither the split nor the samples") {
  const Dataset plain = dataset_of(noise_table(60));
  const Dataset padded = dataset_of(noise_table(
      60, {made_column("No.", 60, [](double row) { return row + 1; }),
           made_column("SampleID", 60, [](double row) { return std::fmod(row * 37, 101); }),
           made_column("one", 60, [](double) { return 1; }), made_column("empty", 60, [](double) { return no_value; }),
           level_column("remark", 60, 55), date_column(60, 0)}));
  CHECK(padded.test.rows == plain.test.rows);
  CHECK(padded.train.x == plain.train.x);
  for (const char* name : {"'No.'", "'SampleID'", "'one'", "'empty'", "'remark'"})
    CHECK_THAT(said(padded.notes), mentions(name));
}

TEST_CASE("a column that counts rows stays if it is a quantity, the only feature, or asked for") {
  const auto counter = [](const char* name) { return made_column(name, 40, [](double row) { return row; }); };
  CHECK(names_in(dataset_of(noise_table(40, {counter("Cycle")})).schema) == "Cycle, a, b");
  CHECK(names_in(dataset_of(tables_of({counter("n"), noise_column("y", 40)})).schema) == "n");
  CHECK(names_in(dataset_of(noise_table(40, {counter("n")}), {.data = {.features = {"n", "b"}}}).schema) == "n, b");
}

TEST_CASE("nothing that is learned depends on a test row") {
  Tables tables = noise_table(80, {level_column("kind", 80, 3), made_column("rare", 80, [](double) { return 0; })});
  const DatasetSpec spec{.seed = GENERATE(0U, 1U, 2U)};
  const Dataset before = dataset_of(tables, spec);
  tables.main.columns[0].levels.emplace_back("new");
  for (const std::size_t row : before.test.rows) {
    for (Column& column : tables.main.columns) column.values[row - 1] = 3;
  }
  const Dataset after = dataset_of(tables, spec);
  CHECK(names_in(after.schema) == "kind, a, b");
  CHECK(after.train.x == before.train.x);
  CHECK(after.train.y == before.train.y);
  CHECK(after.test.x.leftCols(3).array().isNaN().all());
  CHECK_THAT(said(after.warnings), mentions("'new'"));
}

TEST_CASE("missing cells are counted, and a copy of the target is pointed out") {
  Tables tables = noise_table(50);
  std::vector<Column>& columns = tables.main.columns;
  for (std::size_t row = 0; row < 50; ++row) columns[1].values[row] = 32 + 1.8 * columns[2].values[row];
  columns[0].values[3] = columns[2].values[5] = columns[2].values[6] = no_value;
  const Dataset dataset = dataset_of(tables, {.data = {.test_fraction = 0}});
  CHECK(dataset.rows == 48);
  CHECK_THAT(said(dataset.notes), mentions("Dropped 2 rows") && mentions("1 in 'a'"));
  CHECK_THAT(said(dataset.warnings), mentions("'b' all but equals"));
}

TEST_CASE("columns are chosen by name, position and run") {
  const Tables tables = noise_table(30, {noise_column("08:00", 30), noise_column("09:00", 30)});
  const auto chosen = [&](const DataOptions& options) {
    return names_in(dataset_of(tables, {.data = options}).schema);
  };
  CHECK(chosen({.features = {"09:00:b"}}) == "09:00, a, b");
  CHECK(chosen({.target = {"3"}, .ignore = {"1:2"}}) == "b, y");
  CHECK(chosen({.target = {"y", "A"}}) == "08:00, 09:00, b");
  CHECK_THROWS_WITH(chosen({.features = {"b:a"}}), mentions("backwards"));
  CHECK_THROWS_WITH(chosen({.features = {"a", "y"}}), mentions("data.target"));
  CHECK_THROWS_WITH(chosen({.test_fraction = 1}), mentions("data.test_fraction"));
}

TEST_CASE("dated rows are split in time order, however they are stored") {
  const Tables tables = noise_table(
      60, {made_column(
              "date", 60, [](double row) { return a_monday + std::floor(row / 5) * day; }, ColumnType::time)});
  const Dataset dataset = dataset_of(tables);
  CHECK(dataset.test.rows == positions(51, 61));
  Indices backwards = positions(0, 60);
  std::ranges::reverse(backwards);
  CHECK(dataset_of(with_rows(tables, backwards)).train.x == dataset.train.x);
  for (const Fold& fold : plan_validation(dataset.train, {}, dataset.ordered, 0).folds) {
    CHECK(fold.train == positions(0, fold.held.front()));
  }
  CHECK(names_in(dataset_of(tables, {.data = {.ordered = false}}).schema) == "date, a, b");
  CHECK_THROWS_WITH(plan_validation(dataset.train, {.stratify = true}, true, 0), mentions("data.ordered"));

  const Tables in_parts =
      noise_table(60, {made_column("Year", 60, [](double row) { return 2020 - std::floor(row / 12); }),
                       made_column("Month", 60, [](double row) { return 1 + std::fmod(row, 12); })});
  CHECK(dataset_of(in_parts).test.rows == positions(1, 13));
}
