#include <fmt/format.h>

#include <string>

#include "base/random.hpp"
#include "io/table/csv_writer.hpp"
#include "io/table/record_parser.hpp"
#include "io/table/words.hpp"
#include "reading.hpp"
#include "support/catch.hpp"

namespace flockfit::data {

using namespace std::string_literals;
using testing::cells_of;
using testing::notes_of;
using testing::table_of;

TEST_CASE("quotes and blanks are read leniently") {
  const std::vector<std::pair<std::string, std::string>> lines{
      {R"(a, "b,c" ,d)", "a|b,c|d"},      {R"("say ""hi""",5" pipe)", R"(say "hi"|5" pipe)"},
      {R"("a "b" c",1)", R"(a "b" c|1)"}, {R"("a" ",1)", R"(a"|1)"},
      {"\"1,\r\n2\",3", "1,\r\n2|3"},     {" 1\t,,\"\", ,2,", "1||||2|"}};
  for (const auto& [line, expected] : lines) {
    RecordParser parser(',');
    parser.feed(line + "\r\n");
    CHECK(parser.rows_seen() == 1);
    const CellGrid grid(parser.take());
    std::vector<std::string> cells(grid.place(0).width);
    for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = grid.at(0, column).text;
    CHECK(join(cells, "|") == expected);
  }
}

TEST_CASE("cells of any length come back as they were written, however the lines are fed") {
  Random random(1, "cells");
  std::vector<std::vector<std::string>> rows(300, std::vector<std::string>(5));
  CsvWriter csv;
  for (std::vector<std::string>& row : rows) {
    for (std::string& cell : row) {
      const std::string_view letters = random.below(4) == 0 ? "1a ,\"\n\r" : "0123456789.";
      cell.resize(random.below(random.below(8) == 0 ? 200 : 20));
      for (char& letter : cell) letter = letters[random.below(letters.size())];
      cell.insert(cell.begin(), '1');
      cell.push_back('2');
    }
    csv.cells(row).end_row();
  }
  RecordParser parser(',');
  CellGrid grid;
  for (std::string_view rest = csv.text(); !rest.empty();) {
    const std::size_t size = std::min(rest.find('\n', random.below(400)), rest.size() - 1) + 1;
    parser.feed(rest.substr(0, size));
    grid.append(parser.take(), 0);
    rest.remove_prefix(size);
  }
  REQUIRE(grid.rows() == rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < 5; ++column) REQUIRE(grid.at(row, column).text == rows[row][column]);
  }
}

TEST_CASE("a file of many chunks keeps every cell, with gaps, cells that outgrow their column, and any line end") {
  constexpr std::size_t rows = 3000;
  constexpr std::size_t columns = 100;
  Random random(2, "cells");
  std::vector<double> written(rows * columns);
  std::string text = "x0";
  for (std::size_t column = 1; column < columns; ++column) text += fmt::format(",x{}", column);
  for (std::size_t place = 0; place < written.size(); ++place) {
    const bool is_short = place / columns % 50 < 10;
    const bool is_gap = random.below(columns) < place % columns / 2;
    written[place] = is_gap ? no_value : is_short ? static_cast<double>(random.below(10)) : random.uniform();
    text += place % columns > 0 ? "," : place < written.size() / 2 ? "\r" : "\r\n";
    if (!is_gap) text += fmt::format("{}", written[place]);
  }
  const Table table = table_of(text);
  REQUIRE((table.rows() == rows && table.columns.size() == columns && table.notes.empty()));
  std::size_t wrong = 0;
  for (std::size_t place = 0; place < written.size(); ++place) {
    const double value = table.columns[place % columns].values[place / columns];
    wrong += value == written[place] || (is_nan(value) && is_nan(written[place])) ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE("a short first line does not make a wide table reserve more than the limit") {
  std::string lines = "\"a\nb\"";
  for (int column = 0; column < 6000; ++column) lines += ",a name that is rather long";
  RecordParser parser(',');
  parser.feed(lines + "\n");
  CHECK(CellGrid(parser.take()).columns() == 6001);
}

TEST_CASE("two stray quotes do not swallow the rows between them") {
  const std::string file = "a\tnote\ty\n1\tok\t2\n3\t\"old\t4\n5\tok\t6\n7\tpipe 5\"\t8\n";
  CHECK_THROWS_WITH(table_of(file), mentions("row 3 opens a quote") && mentions("data.quotes = false"));
  CHECK(cells_of(file, {.quotes = false}) == "a: 1 3 5 7; note: 'ok' '\"old' 'ok' 'pipe 5\"'; y: 2 4 6 8");
  CHECK(table_of(file, {.quotes = true}).rows() == 2);
  for (const char* other : {"note,y\nok,1\n\"a,2\nb\",3\nok,4\n", "y,note\r\n1,\"\r\n2,\"\r\n3,ok\r\n",
                            "x n y\n1 \"a 2\n3 b 4\n5 c\" 6\n", "a,b,y\n\"p,q,1\nr,s,2\nt,u\",3\nv,w,4\n"}) {
    CAPTURE(other);
    CHECK_THROWS_WITH(table_of(other), mentions("data.quotes"));
  }
  CHECK(table_of("id,address\n1,\"Main Street 1\nTown, State\"\n2,none\n").rows() == 2);
  CHECK(table_of("x,remark,y\n1,\"first\n2\nthird\",5\n2,none,6\n").rows() == 2);
}

TEST_CASE("a header that is one name short is not shifted on a guess") {
  for (const char* file : {"run,temp\n1,300,5\n2,310,6\n", "run,temp\na,300,5\nb,310,6\n"}) {
    CHECK_THROWS_WITH(table_of(file), mentions("data.row_labels"));
    CHECK(cells_of(file, {.row_labels = false}).ends_with("; temp: 300 310; column_3: 5 6"));
    CHECK(cells_of(file, {.row_labels = true}).ends_with("; run: 300 310; temp: 5 6"));
  }
  const std::string from_r = "\"x\",\"y\"\n\"17\",5,6\n\"3\",7,8\n";
  CHECK(cells_of(from_r) == "column_1: 17 3; x: 5 7; y: 6 8");
  CHECK_THAT(notes_of(from_r), mentions("row labels"));
  CHECK(cells_of("x,y\n1,5,6\n2,7,8\n", {.names = {"column_1", "x", "y"}}, {{"x"}}) == "column_1: 1 2; x: 5 7; y: 6 8");
}

TEST_CASE("one heading may stand over a date and a time of day") {
  for (const char* file :
       {"When,y\n2020-03-04,18:00,5\n2020-03-04,19:00,6\n", "When y\n2020-03-04 18:00 5\n2020-03-04 19:00 6\n"}) {
    CHECK(cells_of(file) == "When: 2020-03-04 2020-03-04; When clock: 18:00:00 19:00:00; y: 5 6");
  }
  CHECK_THROWS_WITH(table_of("date,time,x\n2020-03-04,18:00,5,1\n2020-03-04,19:00,6,2\n"),
                    mentions("the header has 3"));
}

TEST_CASE("numbers that are unlike their columns are names") {
  const auto has_header = [](const std::string& first, double scale) {
    std::string file = first + "\n";
    for (int row = 1; row < 12; ++row)
      file += fmt::format("{} {} {} {}\n", row * 7 % 11 * scale, row * 3 % 11 * scale, row * 5 % 11 * scale,
                          row * 2 % 11 * scale);
    return table_of(file).has_header;
  };
  CHECK(has_header("1.0 2.0 3.0 4.0", 0.0625));
  CHECK(has_header("1 2 3 4", 0.75));
  CHECK(has_header("450 520 610 780", 0.0625));
  CHECK_FALSE(has_header("1 2 3 4", 1));
  CHECK_FALSE(has_header("1 3 4 7", 0.75));
  CHECK_FALSE(has_header("90 20 70 40", 1));
}

TEST_CASE("mixed separators are refused, and lists are not") {
  for (const char* file :
       {"a,b,y\n1,2,3\n4;5;6\n7,8,9\n2,2,2\n", "a,b,y\n1,2,3\n7,8,9\n2,2,2\n4,5\t6\n", "a,b;y\n1.5,2.5;3\n4.5,5.5;6\n",
        "1,2,3;4\n5,6,7;8\n", "a;b;y\n1;2;3\n4,5,6\n7;8;9\n2;2;2\n"}) {
    CAPTURE(file);
    CHECK_THROWS_WITH(table_of(file), mentions("mix separators") && mentions("data.delimiter"));
  }
  CHECK(cells_of("a\tb y\n1\t2 3\n4 5\t6\n") == "a: 1 4; b: 2 5; y: 3 6");
  CHECK(cells_of("x,sizes,y\n1,2;3,4\n5,6;7,8\n") == "x: 1 5; sizes: '2;3' '6;7'; y: 4 8");
  CHECK(table_of("a,b;y\n1.5,2.5;3\n4.5,5.5;6\n", {.delimiter = ","}).rows() == 2);
}

TEST_CASE("NA is a category among codes, or where the key says so") {
  const std::string codes = "region,y\nNA,1\nEU,NA\nAPAC,3\n";
  const std::string words = "colour,y\nNA,1\nred,2\nblue,3\n";
  CHECK(cells_of(codes) == "region: 'NA' 'EU' 'APAC'; y: 1 _ 3");
  CHECK(cells_of(codes, {.missing = {"NA"}}).starts_with("region: _ 'EU'"));
  CHECK(cells_of(words).starts_with("colour: _ 'red'"));
  CHECK(cells_of(words, {.not_missing = {"NA"}}).starts_with("colour: 'NA' 'red'"));
  const std::vector<KnownColumn> known{{"region", ColumnType::category}, {"y"}};
  CHECK(cells_of("region,y\nNA,1\n", table_of(codes).new_data_options, known) == "region: 'NA'; y: 1");
  CHECK(cells_of(codes, {}, known).starts_with("region: _ 'EU'"));
}

TEST_CASE("the times of peaks under the data are no samples") {
  std::string rows = "time,a,b\n";
  for (int hour = 0; hour < 24; ++hour) rows += fmt::format("{:02}:00,{},{}\n", hour, 500 + hour * 7 % 24, 900 - hour);
  for (const char* footer : {"Max,523,900\nTime,17:00,00:00\nMean,511.5,888.5\n", "Peak load,523,900\nat,17:00,00:00\n",
                             "Max,523,900\n,2020-05-06 17:00,2020-05-06 00:00\n"}) {
    CAPTURE(footer);
    CHECK(cells_of(rows + footer) == cells_of(rows));
  }
}

TEST_CASE("encodings may have their Python names") {
  for (const char* name : {"latin-1", "latin_1", "Latin1", "iso8859_15", "cp1252"}) {
    CHECK(cells_of("\xE9\n1\n", {.encoding = name}) == "é: 1");
  }
  CHECK(cells_of("\xEF\xBB\xBFé\n1\n", {.encoding = "utf-8-sig"}) == "é: 1");
  CHECK(cells_of("é\n1\n", {.encoding = "utf_8_sig"}) == "é: 1");
  CHECK(cells_of("x\0\n\0\x31\0\n\0"s, {.encoding = "utf-16-le"}) == "x: 1");
}

TEST_CASE("a period counts at its start") {
  for (const char* period :
       {"13.03.2020 18:00 - 13.03.2020 19:00", "2020-03-13 18:00 – 19:00", "2020-03-13T18:00/2020-03-13T19:00",
        "2020-03-13 18:00~2020-03-13 19:00", "3/13/2020 6:00 PM to 7:00 PM"}) {
    CAPTURE(period);
    CHECK(cells_of("t,y\n"s + period + ",1\n") == "t: 2020-03-13 18:00:00; y: 1");
  }
  CHECK(cells_of("t,y\n2020-03-09 - 2020-03-15,1\n") == "t: 2020-03-09; y: 1");
  CHECK(cells_of("t,y\n00:15-00:30,1\n") == "t: 00:15:00; y: 1");
  CHECK(cells_of("t,y\n2020-03-13 08:00-09:00,1\n2020-03-13 09:00-10:00,2\n") ==
        "t: 2020-03-13 08:00:00 2020-03-13 09:00:00; y: 1 2");
}

TEST_CASE("a time keeps its offset") {
  const Column column = table_of("t,y\n2020-03-08T01:00-05:00,1\n2020-03-08T03:00-04:00,2\n").columns[0];
  CHECK(column.values[1] - column.values[0] == 3600);
  CHECK(column.time_text(column.values[1]) == "2020-03-08 03:00:00-04:00");
}

TEST_CASE("one vocabulary says whether a name means time") {
  CHECK(time_word(" YR") == TimeWord::year);
  CHECK(time_word("year built") == TimeWord::none);
  for (const char* name : {"orderDate", "交易日期", "Timestamp (UTC)"}) CHECK(mentions_date(name));
  for (const char* name : {"curing_days", "循环次数", "t"}) CHECK((mentions_time(name) && !mentions_date(name)));
  for (const char* name : {"update", "money", "total", "分数"}) CHECK_FALSE(mentions_time(name));
}

}  // namespace flockfit::data
