#include <unistd.h>

#include <array>

#include "reading.hpp"
#include "support/catch.hpp"

namespace flockfit::data {

using testing::cells_of;
using testing::table_of;

TEST_CASE("a single new row is read as training rows were") {
  const ReadOptions options =
      table_of("day;grade;x;y\n13/04/2020;good;0,5;1\n14/04/2020;7;1,5;2\n15/04/2020;good;1;2\n").new_data_options;
  const std::vector<KnownColumn> known{{"day", ColumnType::time},
                                       {"grade", ColumnType::category},
                                       {"x", ColumnType::number},
                                       {"y", ColumnType::number, true}};
  const auto read = [&](std::string_view text) { return cells_of(text, options, known); };

  CHECK(read("day;grade;x\n03/04/2020;7;1,234\n") == "day: 2020-04-03; grade: '7'; x: 1.234");
  CHECK(read("X,Grade,day\n1.234,average,2020-04-03\n") == "X: 1.234; Grade: 'average'; day: 2020-04-03");
  CHECK(read("03/04/2020;good;2\n") == "day: 2020-04-03; grade: 'good'; x: 2");
  CHECK(read("03/04/2020;;2;9\n") == "day: 2020-04-03; grade: _; x: 2; y: 9");
  CHECK(read("x,other\noops,1\n") == "x: _; other: 1");
  CHECK(read(",\nx,grade\n,\n1,good\n\n,\n2,good\n,\n") == "x: _ 1 _ 2; grade: _ 'good' _ 'good'");
  CHECK(read("x\n1\n2\n3\n4\n5\n15\n") == "x: 1 2 3 4 5 15");
  CHECK(read("x,grade\n") == "x:; grade:");
  CHECK_THROWS_WITH(read("1,2\n"), mentions("day, grade, x, y"));
  CHECK_THROWS_WITH(read("x,y\na,1\nb,2\nc,3\n"), mentions("should hold numbers"));
}

TEST_CASE("new data may have names that are numbers, or columns that nobody needs") {
  const ReadOptions options = table_of("400,402,404\n1,2,3\n", {.header = true}).new_data_options;
  const std::vector<KnownColumn> known{{"400"}, {"402"}, {"404", ColumnType::number, true}};
  CHECK(cells_of("402,400\n5,6\n", options, known) == "402: 5; 400: 6");
  CHECK(cells_of("5,6\n", options, known) == "400: 5; 402: 6");
  CHECK(cells_of("x,seen\n1,03/04/2020\n", {}, {{"x"}}) == "x: 1; seen: '03/04/2020'");
}

TEST_CASE("new data without a header may end before several targets") {
  const ReadOptions options{.names = {"a", "b", "y", "z"}};
  const std::vector<KnownColumn> known{{"a"}, {"b"}, {"z", ColumnType::number, true}};
  CHECK(cells_of("1 2\n", options, known) == "a: 1; b: 2");
  CHECK_THROWS_WITH(table_of("1\n", options, known), mentions("a, b, y, z"));
}

TEST_CASE("a long file gives the same rows in pieces as whole") {
  // Quoted line breaks lie across the ends of chunks and pieces.
  std::string text = "Title\nx,remark\n";
  constexpr int rows = 30'000;
  for (int row = 0; row < rows; ++row) text += fmt::format("{},\"one\r\n7,{:\n<90}two\"\r\n", row, "");
  const testing::Scratch scratch;
  const auto file = scratch.file("long.csv", text + "Total,\n");
  std::vector<double> streamed;
  int pieces = 0;
  stream_table(file, {}, {{"x"}}, [&](const Table& piece) {
    ++pieces;
    streamed.insert(streamed.end(), piece.columns[0].values.begin(), piece.columns[0].values.end());
  });
  CHECK(pieces > 1);
  REQUIRE(streamed.size() == rows);
  CHECK(streamed.back() == rows - 1);
  CHECK((streamed == read_table(file, {}).columns[0].values));
}

TEST_CASE("rows from a pipe are handed over as they arrive, but not a footer") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const auto send = [&](std::string_view text) {
    REQUIRE(write(ends[1], text.data(), text.size()) == std::ssize(text));
  };
  send("site,x\na,1\nb,");
  std::vector<std::string> pieces;
  const std::vector<KnownColumn> known{{"site", ColumnType::category}, {"x"}};
  stream_table(fmt::format("/dev/fd/{}", ends[0]), {}, known, [&](const Table& piece) {
    pieces.push_back(testing::spelled(piece));
    if (pieces.size() == 1) send("2\nTotal,3\n");
    if (pieces.size() == 2) close(ends[1]);
  });
  close(ends[0]);
  CHECK(pieces == std::vector<std::string>{"site: 'a'; x: 1", "site: 'b'; x: 2", "site:; x:"});
}

}  // namespace flockfit::data
