#include <fmt/format.h>

#include <cmath>

#include "base/random.hpp"
#include "data/times.hpp"
#include "io/table/csv_writer.hpp"
#include "io/table/dates.hpp"
#include "io/table/numbers.hpp"
#include "io/table/sheets.hpp"
#include "io/table/spreadsheet.hpp"
#include "io/table/table.hpp"
#include "support/catch.hpp"

namespace flockfit::data {

TEST_CASE("numbers as people write them have the bits of the clean spelling") {
  const std::vector<std::pair<std::string, double>> spellings{
      {"1.5", 1.5},          {"1,5", 1.5},         {"+3", 3},           {"3504.", 3504},
      {"1E-3", 1e-3},        {"1,5e3", 1500},      {"1,234.5", 1234.5}, {"1.234,5", 1234.5},
      {"1 234,5", 1234.5},   {"1\u00a0234", 1234}, {"1'234.5", 1234.5}, {"12,34,567", 1234567},
      {"1.1%", 0.011},       {"-0.15 %", -0.0015}, {"2.38M", 2380000},  {"1.5万", 15000},
      {"$1,200.50", 1200.5}, {"(4.5)", -4.5},      {"4.5-", -4.5},      {"−4.5", -4.5},
      {"１２．５", 12.5},    {"25℃", 25},          {"TRUE", 1},         {"=\"007\"", 7},
      {"1.5D+02", 150}};
  for (const auto& [text, value] : spellings) {
    CAPTURE(text);
    CHECK(read_number(text).either() == value);
  }
}

TEST_CASE("short numbers are rounded as the standard library rounds them") {
  Random random(1, "numbers");
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string text =
        fmt::format("{:.{}f}", (random.uniform() - 0.5) * std::pow(10, random.below(9)), random.below(15));
    REQUIRE(read_number(text).with_point == std::stod(text));
  }
}

TEST_CASE("what only looks like a number is none") {
  for (const char* text : {"≤0.12", "1,23,4", "1.2.3", "inf", "1e999", "12 kg", "5m", "1-2", "0x10", "--1", "%",
                           "2020-03-04", "10²", "1，2", "½"}) {
    CAPTURE(text);
    CHECK_FALSE(read_number(text).any());
  }
}

TEST_CASE("three digits after a mark have two readings") {
  CHECK(read_number("1,234").with_point == 1234);
  CHECK(read_number("1,234").with_comma == 1.234);
  CHECK(read_number("1.234").with_comma == 1234);
  CHECK(std::isnan(read_number("0,234").with_point));
  CHECK(std::isnan(read_number("1234,567").with_point));
}

TEST_CASE("the usual spellings of a date agree") {
  const std::vector<std::pair<std::string, std::vector<std::string>>> spellings{
      {"2020-03-04",
       {"2020-03-04", "2020/3/4", "2020.03.04", "2020年3月4日", "4 Mar 2020", "04-MAR-20", "March 4, 2020",
        "Wed, 4th March 2020", "04Mar2020", "2020-03-03 24:00", "2020年3月4日 星期三"}},
      {"2020-03-04 18:30:00",
       {"2020-03-04T18:30", "2020-03-04 6:30 PM", "2020-03-04T18:30:00.000Z", "2020-03-05T02:30:00+08:00",
        "2020年3月4日 18时30分", "2020/3/4 下午 6:30:00", "20200304 18:30", "20200304T183000"}},
      {"2020-04-01", {"2020-04", "2020年4月", "Apr 2020", "Apr-20", "04/2020", "2020Q2", "2020-Q2"}},
      {"18:30:00", {"18:30", "18:30:00", "6:30 pm", "18点30分"}}};
  for (const auto& [clean, texts] : spellings) {
    for (const std::string& text : texts) {
      CAPTURE(text);
      for (const double reading : read_date(text)) CHECK(format_time(reading) == clean);
    }
  }
  for (const char* text :
       {"2021-02-29", "2020-13-01", "25:00", "May", "1-2", "2020-03-04 x", "10.0.0.1", "Market 2020"}) {
    CAPTURE(text);
    CHECK_FALSE(any_reading(read_date(text)));
  }
}

TEST_CASE("a written time reads back") {
  Random random(1, "times");
  for (int trial = 0; trial < 500; ++trial) {
    const double seconds = std::floor((random.uniform() - 0.3) * 6e9);
    REQUIRE(read_date(format_time(seconds, TimeFormat::date_and_time)).front() == seconds);
  }
}

TEST_CASE("spreadsheets count days from 1900 or 1904") {
  CHECK(format_time(time_from_serial(43894.75, false)) == "2020-03-04 18:00:00");
  CHECK(format_time(time_from_serial(42432, true)) == "2020-03-04");
  CHECK(format_time(time_from_serial(59, false)) == "1900-02-28");
  CHECK(format_time(time_from_serial(61, false)) == "1900-03-01");
}

TEST_CASE("ranges are written as in a spreadsheet") {
  const CellRange range = parse_range("$d$3:AA296");
  CHECK(std::vector{range.first_row, range.first_column, range.end_row, range.end_column} ==
        std::vector<std::size_t>{2, 3, 296, 27});
  CHECK(parse_range("B:C").first_row == 0);
  for (const char* text : {"C3:A1", "A0", "3A", ":"}) CHECK_THROWS_WITH(parse_range(text), mentions("data.range"));
}

TEST_CASE("spellings of one category share a key, but short codes keep their case") {
  CHECK(level_key("North") == level_key("ＮＯＲＴＨ."));
  CHECK(level_key("caf\u00e9") == level_key("cafe\u0301"));
  CHECK(level_key("Aa") != level_key("AA"));
}

TEST_CASE("written text cannot become a formula, and the guard can be undone") {
  for (const std::string text : {"=1+1", "+a", "-a", "@a", " =a", "\t=a", "＝a", "'=a"}) {
    CsvWriter csv;
    csv.row(text, -1.5);
    CHECK(csv.text() == fmt::format("\"'{}\",-1.5\n", text));
    CHECK(without_formula_guard("'" + text) == text);
  }
  CsvWriter csv;
  csv.row("a;=1", "say \"hi\"", NAN, 3, "plain");
  CHECK(csv.text() == "\"a;=1\",\"say \"\"hi\"\"\",,3,plain\n");
}

}  // namespace flockfit::data
