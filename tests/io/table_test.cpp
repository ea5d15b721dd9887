#include "reading.hpp"
#include "support/catch.hpp"

namespace flockfit::data {

using namespace std::string_literals;
using testing::cells_of;
using testing::notes_of;
using testing::table_of;

TEST_CASE("a file as people save it gives the table of the clean one") {
  const std::string header = "day,site,load\n";
  const std::string rows = "2020-03-13,north,1200.5\n2020-03-14,south,-3\n2020-03-15,north,0.25\n";
  const std::vector<std::string> files{
      header + rows,
      "\xEF\xBB\xBF" + header + rows,
      "day,site,load\r\n2020-03-13,north,1200.5\r\n2020-03-14,south,-3\r\n2020-03-15,north,0.25",
      "day,site,load\r2020-03-13,north,1200.5\r2020-03-14,south,-3\r2020-03-15,north,0.25\r",
      "day;site;load;;\n13.03.2020;north;1.200,5;;,\n14.03.2020;south;-3;;\n15.03.2020;north;0,25;;\n;;;;,,,\n",
      "day\tsite\tload\n3/13/2020\tnorth\t1,200.5\n3/14/2020\tsouth\t(3)\n3/15/2020\tnorth\t25%\n",
      "# day site load\n2020-03-13   north  1200.5\n 2020-03-14 south\t-3\n2020-03-15 north 0.25 \n",
      "sep=|\nday|site|load\n2020-03-13|north|1200.5\n2020-03-14|south|-3\n2020-03-15|north|0.25\n",
      std::string(" day , \"site\",\"load\u3000\"\n") +
          "2020年3月13日, north ,\"1,200.5\"\n2020年3月14日,south,−3\n2020年3月15日,North,0.25\n",
      ",,,,\n,day,site,,load\n,2020-03-13,north,,1200.5\n,,,,\n\n,2020-03-14,south,,-3\n,2020-03-15,north,,0.25\n",
      "Load report\n\n" + header + rows,
      "Load report, March,,\n,,\n" + header + rows,
      "Exported:,2024-01-31\nStation,Oslo\nRows,3\n\n" + header + rows,
      "# made by a logger, version 2\n" + header + rows,
      "When,Measured,\n" + header + rows,
      header + ",,MW\n" + rows,
      header + "-,-,[kW]\n" + rows,
      header + "日期,地点,负荷\n" + rows,
      header + rows + "Total,,1197.75\n",
      header + rows + ",合计,1197.75\n平均值,,399.25\n",
      header + rows + "\nMonthly average,,399.25\nSource: the grid's operator\n",
      header + "2020-03-13,north,1200.5\nSubtotal,,1200.5\n" + header +
          "2020-03-14,south,-3\n# a remark\n2020-03-15,north,0.25\n",
      "day,site,load,,\n2020-03-13,north,1200.5,,check this\n2020-03-14,south,-3,,\n2020-03-15,north,0.25,,\n",
      "```csv\n" + header + rows + "```\n"};
  for (const std::string& file : files) {
    CAPTURE(file);
    CHECK(cells_of(file) ==
          "day: 2020-03-13 2020-03-14 2020-03-15; site: 'north' 'south' 'north'; load: 1200.5 -3 0.25");
  }
}

TEST_CASE("text is in the encoding that its mark or the key says") {
  CHECK(cells_of("\xFF\xFEx\0\n\0\x31\0\n\0"s) == "x: 1");
  CHECK(cells_of("\xC8\xD5\n1\n", {.encoding = "gbk"}) == "日: 1");
  CHECK_THROWS_WITH(table_of("x\n1\n\xC8\xD5\n"), mentions("line 3") && mentions("data.encoding"));
  CHECK_THROWS_WITH(table_of("x\0\n\0\x31\0"s), mentions("data.encoding"));
  CHECK_THROWS_WITH(table_of("日\n1\n", {.encoding = "gbk"}), mentions("\"utf-8\""));
  CHECK_THROWS_WITH(table_of("x\n1\n", {.encoding = "klingon"}), mentions("klingon"));
}

TEST_CASE("a header is told from data") {
  CHECK(cells_of("1\t2\n3\t4\n") == "column_1: 1 3; column_2: 2 4");
  CHECK(cells_of("a,1\nb,2\n") == "column_1: 'a' 'b'; column_2: 1 2");
  CHECK(cells_of("<0.1,2,3\n4,5,6\n7,8,9\n") == "column_1: _ 4 7; column_2: 2 5 8; column_3: 3 6 9");
  CHECK(cells_of("1,,\n4,5,6\n7,8,9\n") == "column_1: 1 4 7; column_2: _ 5 8; column_3: _ 6 9");
  CHECK(cells_of("Title\n1,2,3\n4,5,6\n") == "column_1: 1 4; column_2: 2 5; column_3: 3 6");
  CHECK(cells_of("400,402\n0.1,0.2\n", {.header = true}) == "400: 0.1; 402: 0.2");
  CHECK(cells_of("y,400,402\n7,0.1,0.2\n") == "y: 7; 400: 0.1; 402: 0.2");
  const std::string sample = "5,3,2,1,4,5,6,7,8,1,2,3\n";
  CHECK(table_of("400,402,404,406,408,410,412,414,416,418,420,423\n" + sample).has_header);
  CHECK_FALSE(table_of("1,2,4,5,9,10,12,13,20,21,25,26\n" + sample).has_header);
  CHECK(cells_of("0,1,2,3\n5,4,7,1\n") == "0: 5; 1: 4; 2: 7; 3: 1");
  CHECK(cells_of("Day,0:00,1:00\n2020-03-04,5,6\n") == "Day: 2020-03-04; 0:00: 5; 1:00: 6");
  CHECK(cells_of("a,b\n1,2\n", {.header = false, .names = {"x", "y"}}) == "x: 1; y: 2");
  CHECK(cells_of("x,y\n#DIV/0!,#DIV/0!\n1,2\n3,4\n") == "x: _ 1 3; y: _ 2 4");
  CHECK(cells_of("x,y\nn.d.,1\n1,2\n3,4\n") == "x: _ 1 3; y: 1 2 4");
}

TEST_CASE("every column gets a name of its own, and is found by any spelling") {
  CHECK(cells_of(",x,x\n0,5,6\n") == "column_1: 0; x: 5; x_2: 6");
  CHECK(cells_of("\"x\",\"y\"\n\"1\",5,6\n\"2\",7,8\n") == "column_1: 1 2; x: 5 7; y: 6 8");
  CHECK(cells_of("A,,B,\nlow,high,low,high\n1,2,3,4\n") == "A low: 1; A high: 2; B low: 3; B high: 4");
  const Table table = table_of("温度,\"Fly\n Ash\"\nTemperature,ash\n1,2\n");
  CHECK(table.find("temperature") == &table.columns[0]);
  CHECK(&table.at(" FLY ASH ", "data.target") == &table.columns[1]);
  CHECK(&table.at("2", "data.target") == &table.columns[1]);
  CHECK_THROWS_WITH(table.at("Fly As", "data.target"), mentions("Did you mean 'Fly Ash'"));
}

TEST_CASE("a single column may hold what looks like a delimiter") {
  CHECK(cells_of("-5.2\n3\n") == "column_1: -5.2 3");
  CHECK(cells_of("load\n1,5\n2,25\n") == "load: 1.5 2.25");
  CHECK(cells_of("1,5\n2\n3,5\n") == "column_1: 1.5 2 3.5");
  CHECK(cells_of("daily load\n1\n\"\"\n3\n") == "daily load: 1 _ 3");
  CHECK(cells_of("2020-03-04 18:00\n2020-03-04 19:00\n") == "column_1: 2020-03-04 18:00:00 2020-03-04 19:00:00");
  for (const char* preamble : {"Report\n\"\"\n", "Report\n\n", "# From: a logger\n# Unit: MW\n", "```csv\n"}) {
    CAPTURE(preamble);
    CHECK(cells_of(preamble + "load\n1.5\n2\n3\n4\n"s) == "load: 1.5 2 3 4");
  }
  CHECK(cells_of("load\nabout 1\n2\n3\n").ends_with(" 2 3"));
  CHECK(cells_of("x y\n12 345\n13 456\n") == "x: 12 13; y: 345 456");
}

TEST_CASE("an ambiguous cell is named with the key that settles it") {
  const std::string dates = "d,y\n03/04/2020,1\n05/04/2020,2\n";
  CHECK_THROWS_WITH(table_of(dates), mentions("'03/04/2020' in row 2") && mentions("data.date_order"));
  CHECK(cells_of(dates, {.date_order = "dmy"}) == "d: 2020-04-03 2020-04-05; y: 1 2");
  CHECK(cells_of(dates, {.date_order = "mdy"}) == "d: 2020-03-04 2020-05-04; y: 1 2");
  CHECK(cells_of("a,b\n03/04/2020,13/04/2020\n") == "a: 2020-04-03; b: 2020-04-13");

  const std::string numbers = "x\ty\n1,234\t1\n987\t2\n";
  CHECK_THROWS_WITH(table_of(numbers), mentions("'1,234' in row 2") && mentions("data.decimal"));
  CHECK(cells_of(numbers, {.decimal = "."}) == "x: 1234 987; y: 1 2");
  CHECK(cells_of(numbers, {.decimal = ","}) == "x: 1.234 987; y: 1 2");
  CHECK(cells_of("x;y\n1.234;0,5\n") == "x: 1234; y: 0.5");
  CHECK(cells_of("x,y\n1.234,5\n") == "x: 1.234; y: 5");
  CHECK_THROWS_WITH(table_of("x;y\n1.234;5\n"), mentions("data.decimal"));
  CHECK_THROWS_WITH(table_of(numbers, {.decimal = "comma"}), mentions("data.decimal is 'comma'"));
}

TEST_CASE("one odd cell is named and leaves its column numbers") {
  const std::string file = "x,y\n1,5\n\n≤0.12,6\n3,7\n";
  CHECK(cells_of(file) == "x: 1 _ 3; y: 5 6 7");
  CHECK_THAT(notes_of(file),
             mentions("'≤0.12' in row 4") && mentions("1 empty row among the data, starting with row 3"));
  CHECK(cells_of("x,y\n1,-200\nNA,\"-200,0\"\n-,7\nbad,8\n", {.missing = {"-200", "BAD"}}) == "x: 1 _ _ _; y: _ _ 7 8");
  CHECK(notes_of("x,y\n1,5\nn/a,6\n3,7\n").empty());
  CHECK(cells_of("doors\n2\n4\n5more\n2\n4\n5more\n4\n") == "doors: '2' '4' '5more' '2' '4' '5more' '4'");
}

TEST_CASE("words are categories if they repeat, and otherwise text") {
  std::string file = "kind,remark,y\n";
  for (int row = 0; row < 20; ++row)
    file += fmt::format("{},remark {},{}\n", row % 2 == 0 ? "none" : "some", row, row * row);
  const Table table = table_of(file);
  CHECK(table.columns[0].type == ColumnType::category);
  CHECK(table.columns[0].levels == std::vector<std::string>{"none", "some"});
  CHECK(table.columns[1].type == ColumnType::text);
}

TEST_CASE("numbers under the name of a date are dates") {
  CHECK(cells_of("date\n43894\n") == "date: 2020-03-04");
  CHECK(cells_of("交易日期\n20200304\n") == "交易日期: 2020-03-04");
  CHECK(cells_of("timestamp\n1583344800\n") == "timestamp: 2020-03-04 18:00:00");
  CHECK(cells_of("time\n43894\n43894.5\n") == "time: 2020-03-04 2020-03-04 12:00:00");
  CHECK(cells_of("x,time\n1,43894\n") == "x: 1; time: 43894");
  CHECK(cells_of("update\n43894\n") == "update: 43894");
}

TEST_CASE("summaries without a label are told by their arithmetic") {
  const std::string rows = "x,y\n1,10.5\n2,12\n4,11\n3,19\n7,14\n2,13\n";
  for (const char* footer :
       {"19,79.5\n", ",79.5\n", "3.16666666666667,13.25\n", "7,19\n19,79.5\n1,10.5\n", ",13.25\n"}) {
    CAPTURE(footer);
    CHECK(table_of(rows + footer).rows() == 6);
    CHECK_THAT(notes_of(rows + footer), mentions(" 8"));
  }
  CHECK(table_of(rows + "19,80.5\n").rows() == 7);
  CHECK(table_of("x,y\n-1,4\n1,6\n-1,3\n1,7\n0,5\n0,5\n0,5\n").rows() == 7);
}

TEST_CASE("a category that sounds like a summary stays") {
  CHECK(table_of("grade,y\naverage,1\ngood,2\naverage,3\n").rows() == 3);
  CHECK(table_of("site,x,y\na,1,2\nb,3,4\na,,\n").rows() == 3);
  CHECK_THAT(notes_of("site,y\na,1\nTotal,1\nb,2\n"), mentions("'Total' in row 3"));
}

TEST_CASE("cells that have slipped are not read into the wrong columns") {
  CHECK_THROWS_WITH(table_of("x,y\n1,2\n3,4,5\n6,7\n"), mentions("row 3 has 3 cells"));
  CHECK_THROWS_WITH(table_of("x,y\n1,5,2,5\n3,5,4,5\n"), mentions("row 2 has 4 cells"));
  CHECK_THROWS_WITH(table_of("x y z\n1 2 3\n4 5\n6 7 8\n"), mentions("row 3 has 2 cells"));
  CHECK_THAT(notes_of("x,y,z\n1,2,3\n4,5\n6,7,8\n"), mentions("row 3 has 2 cells"));
  CHECK_THROWS_WITH(table_of("x,y\n1,2\n\"3,4\n5,6\n"), mentions("row 3 opens a quote"));
}

TEST_CASE("a range and transposing choose the cells") {
  CHECK(cells_of("junk\n9,x,y,9\n9,1,2,9\n9,3,4,9\n9,9,9,9\n", {.range = "B2:C4"}) == "x: 1 3; y: 2 4");
  CHECK(cells_of("x,1,3,7\ny,2,4,5\n", {.transpose = true}) == "x: 1 3 7; y: 2 4 5");
}

TEST_CASE("what is no table, or is beyond the limits, is refused") {
  CHECK_THROWS_WITH(table_of(""), mentions("t.csv: it is empty"));
  CHECK_THROWS_WITH(table_of("x,y\n"), mentions("no rows of data"));
  CHECK_THROWS_WITH(table_of("<html><table>"), mentions("web page"));
  CHECK_THROWS_WITH(read_table("absent.csv", {}), mentions("absent.csv: cannot read it"));
  CHECK_THROWS_WITH(table_of(std::string(100'000, ',') + "1\n"), mentions("100000 columns"));
  const testing::Scratch scratch;
  const auto huge = scratch.file("huge.csv", "x\n");
  std::filesystem::resize_file(huge, 3ULL << 30);
  CHECK_THROWS_WITH(read_table(huge, {}), mentions("2048 MiB"));
}

}  // namespace flockfit::data
