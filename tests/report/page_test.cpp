#include <cmath>
#include <memory>

#include "base/random.hpp"
#include "model/toy.hpp"
#include "report/results.hpp"
#include "support/catch.hpp"
#include "tune/results.hpp"

using namespace flockfit;

TEST_CASE("a page stays small however many rows and evaluations there are, and keeps the worst error") {
  constexpr Eigen::Index rows = 100'000;
  const auto shared = std::make_shared<data::Dataset>(model::toy::waves(20, 2));
  data::Dataset& dataset = *shared;
  const model::Design design = model::toy::design_for(dataset, "rbf");
  tune::FitResult result{.dataset = shared};
  result.model = {.schema = dataset.schema, .terms = {train_exactly(design, design.start(), dataset.train)}};

  const Vector actual = Vector::LinSpaced(rows, 0, 1);
  dataset.train = dataset.test = {.y = actual, .offset = Vector::Zero(rows)};
  dataset.ordered = true;
  result.train_predicted = result.test_predicted = actual * 1.01;
  result.test_predicted(12'345, 0) = 98765.4321;
  result.test_intervals = {actual, actual * 0.9, actual * 1.1};

  Random random(1, "page");
  result.search.parameters = {{"gamma", 0.5}, {"sigma", 0.5}};
  result.search.evaluations = {.parameters = {"gamma", "sigma"}, .trials = {"rbf"}, .stages = {"pso"}};
  for (std::uint32_t index = 0; index < 50'000; ++index) {
    result.search.evaluations.list.push_back({0, index / 10, 1, random.uniform()});
    for (int parameter = 0; parameter < 2; ++parameter) result.search.evaluations.values.push_back(random.uniform());
  }
  result.search.landscape = {.x = {"gamma", 0, 1}, .y = {"sigma", 0, 1}};

  const std::string html = report::page(report::report_of(result));
  CHECK(html.size() < 1'500'000);
  CHECK(html.find("98765.4321") != std::string::npos);
}

TEST_CASE("a fit with no validation error and no test rows says so") {
  const auto dataset = std::make_shared<data::Dataset>(model::toy::waves(20, 2));
  dataset->test = {};
  const model::Design design = model::toy::design_for(*dataset, "rbf");
  tune::FitResult result{.dataset = dataset, .train_predicted = dataset->train.actual() * 1.01};
  result.model = {.schema = dataset->schema, .terms = {train_exactly(design, design.start(), dataset->train)}};
  result.held_out = result.test = model::measure({}, {});

  const report::Report report = report::report_of(result);
  const std::string html = report::page(report);
  for (const std::string& text : {report::summary(report), html.substr(0, html.find("</main>"))}) {
    CHECK_THAT(text, mentions("no test rows and no validation error"));
    CHECK_THAT(text, !mentions("Validation") && !mentions("nan"));
  }
  CHECK_THAT(html, mentions("only the training error"));
}

TEST_CASE("each format shows the blocks that are meant for it, and only the page computes charts") {
  int computed = 0;
  const report::Charts charts = [&] {
    ++computed;
    return std::vector<report::Chart>(1);
  };
  const report::Report report{
      .verdict = {"It fits."},
      .blocks = {report::Heading{"Empty section"}, charts, report::Heading{"Full section"},
                 report::FactList{"Facts", {{"Both", "a<b"}, {"Brief", "short", report::Shown::on_terminal}}},
                 report::Table{"Shared", {{{"name", "n"}, {"x_1", "2"}}}, "Caption", "Hint"},
                 report::Table{.cells = {{{"name"}, {"page only"}}}, .shown = report::Shown::on_page}}};

  CHECK(report::summary(report) ==
        "Both        a<b\nBrief       short\n\nCaption\n\n  name  n\n  x_1   2\n\nIt fits.\n");
  CHECK(report::markdown(report) == "Caption\n\n| name | n |\n|---|--:|\n| x\\_1 | 2 |\n\nIt fits.\n");
  CHECK(computed == 0);
  const std::string html = report::page(report);
  CHECK(computed == 1);
  for (const char* shown : {"Full section", "a&lt;b", "Caption Hint", "page only"}) CHECK_THAT(html, mentions(shown));
  for (const char* hidden : {"Empty section", "<dt>Brief"}) CHECK_THAT(html, !mentions(hidden));
}
