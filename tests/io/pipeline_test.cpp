#include "io/pipeline/pipeline.hpp"
#include "io/pipeline/reader.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::pipeline;

namespace {

const std::string with_table = "[data]\npath = 'a.csv'\n";

Pipeline parse(const std::string& text, const std::vector<std::string>& settings = {}) {
  host::Catalog catalog;
  return parse_pipeline(text, "/study/run.toml", settings, catalog);
}

std::string rewritten(const std::string& text) {
  host::Catalog catalog;
  const Pipeline pipeline = parse_pipeline(text, "/study/run.toml", {}, catalog);
  return to_toml(pipeline, catalog);
}

}  // namespace

TEST_CASE("paths are relative to the pipeline, or to the working directory when they are set") {
  const Pipeline pipeline = parse(with_table, {"data.test_path=b.csv"});
  CHECK(pipeline.data.path == "/study/a.csv");
  CHECK(pipeline.data.test_path == "b.csv");
}

TEST_CASE("values are taken as people write them") {
  const Pipeline pipeline =
      parse("\xEF\xBB\xBF" + with_table +
            "target = 3\r\nmissing = [-200, -99.9, 'n/a']\n[search]\nevaluations = 1e3\nseconds = 5\n"
            "kernel = 'rbf'\n[series]\nlags = [7]\n[parameters]\nrbf.sigma = [1, 2.5]\ngamma = 10\n");
  CHECK(pipeline.data.target == std::vector<std::string>{"3"});
  CHECK(pipeline.data.read.missing == std::vector<std::string>{"-200", "-99.9", "n/a"});
  CHECK(pipeline.search.limits.evaluations == 1000);
  CHECK(pipeline.search.limits.seconds == 5);
  CHECK(pipeline.search.kernel == std::vector<std::string>{"rbf"});
  CHECK(std::get<1>(pipeline.series->lags) == std::vector<std::size_t>{7});
  CHECK(pipeline.parameters.at("rbf.sigma").high == 2.5);
  CHECK(pipeline.parameters.at("gamma").low == 10);
}

TEST_CASE("a setting needs no quotes, keeps its spelling, and replaces the file's value") {
  const Pipeline pipeline = parse(with_table + "[parameters]\nrbf.sigma = 1\n",
                                  {"data.range=D3:AA296", "data.target=1.50", "search.kernel=[rbf, linear]",
                                   "parameters.rbf.sigma=[2,3]", "data.sheet=2020-01-01", "data.ignore=1 # of rooms"});
  CHECK(pipeline.data.read.range == "D3:AA296");
  CHECK(pipeline.data.target == std::vector<std::string>{"1.50"});
  CHECK(pipeline.search.kernel == std::vector<std::string>{"rbf", "linear"});
  CHECK(pipeline.parameters.at("rbf.sigma").low == 2);
  CHECK(pipeline.data.read.sheet == "2020-01-01");
  CHECK(pipeline.data.ignore == std::vector<std::string>{"1 # of rooms"});
}

TEST_CASE("a mistake is named with its place, its value and a remedy") {
  using Case = std::pair<std::string, std::string>;
  const Case mistake = GENERATE(
      Case{"[search]\nevaluatons = 10",
           "run.toml, line 4: search.evaluatons = 10 is not a known key. Did you mean 'evaluations'?"},
      Case{"[serach]", "serach is not a known table. Did you mean 'search'?"},
      Case{"folds = 3", "It belongs under [validation]"}, Case{"seed = 3", "It belongs at the top"},
      Case{"[search]\noptimizer = 'gwo+nelder-meed'", "Did you mean 'nelder-mead'?"},
      Case{"[search]\nevaluations = '10'", "must be a whole number"},
      Case{"[search]\nevaluations = 2.5", "must be a whole number"},
      Case{"[search]\nevaluations = 0", "must be from 1 to"}, Case{"test_fraction = 20", "must be from 0 to 0.99"},
      Case{"test_fraction = nan", "must be a number"}, Case{"scale = 'zscore'", "The choices are standard, minmax"},
      Case{"[search]\nobjectives = ['mse', 'feature-count']", "feature-weight"},
      Case{"[search]\nobjectives = ['feature-count']", "one measure of error"},
      Case{"[search]\ntolerance = 0.1", "without search.patience"}, Case{"[search]\nkernel = ['rbf', 'rbf']", "twice"},
      Case{"[search]\nkernel = '../rbf'", "there is no kernel"},
      Case{"[parameters]\nsigma = [10, 1]", "lower end first"}, Case{"[parameters]\nsigma = [1, 2, 3]", "or a range"},
      Case{"[optimizer.gwo]\npopulaton = 5", "Did you mean 'population'?"},
      Case{"[optimizer.gwo]\npopulation = 1", "optimizer.gwo.population"},
      Case{"[optimizer]\npopulation = 5", "[optimizer.NAME]"},
      Case{"[problem]\nname = 'sphere'", "cannot go with [problem]"},
      Case{"test_path = \"C:\\data\\x.csv\"", "write paths with /"});
  CHECK_THROWS_WITH(parse(with_table + mistake.first + "\n"), mentions(mistake.second));
}

TEST_CASE("a pipeline needs a table or a problem") {
  CHECK_THROWS_WITH(parse("seed = 1"), mentions("names no table"));
  CHECK_THROWS_WITH(parse(with_table, {"seed"}), mentions("KEY=VALUE"));
  CHECK_THROWS_WITH(parse(with_table, {"seed=-1"}), mentions("--set: seed = -1"));
}

TEST_CASE("a written pipeline reads back as itself") {
  const std::string text = GENERATE(with_table +
                                        "target = 'a \"b\"\\ 强度'\ntest_fraction = 0\nmissing = "
                                        "['']\n[search]\noptimizer = 'pack+pso'\nkernel = 'mixed'\n"
                                        "[optimizer.pack]\nplugin = 'gwo'\nmutation = 0.1\n[parameters]\n'rbf.sigma[x "
                                        "y]' = [1e-7, 0.30000000000000004]\n"
                                        "gamma = 1e20\n[series]\nlags = [3]\n[islands]\ncount = 2\n",
                                    std::string("[problem]\nname = 'sphere'\n[problem.sphere]\nshift = false\n"));
  const std::string once = rewritten(text);
  CHECK(rewritten(once) == once);
  const Pipeline before = parse(text);
  const Pipeline after = parse(once);
  CHECK(after.data.target == before.data.target);
  CHECK(after.data.test_fraction == before.data.test_fraction);
  for (const auto& [name, range] : before.parameters) CHECK(after.parameters.at(name).high == range.high);
}

TEST_CASE("a path that the system cannot look up is written as it stands") {
  const std::string too_long(300, 'a');
  CHECK_THAT(rewritten("[data]\npath = '/" + too_long + "'\n"), mentions(too_long));
}

TEST_CASE("settings for reading new data are laid over a model's") {
  const data::ReadOptions options = with_settings({.decimal = ","}, {"data.encoding=gbk"});
  CHECK(options.decimal == ",");
  CHECK(options.encoding == "gbk");
  CHECK_THROWS_WITH(with_settings({}, {"search.evaluations=5"}), mentions("search"));
}
