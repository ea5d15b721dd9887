#include "io/table/numbers.hpp"

#include "fuzz.hpp"
#include "io/table/csv_writer.hpp"
#include "io/table/words.hpp"

// A reading is finite, and reads back from what the writer makes of it.
void try_input(std::string_view bytes) {
  using namespace flockfit::data;
  const NumberReadings readings = read_number(trimmed(bytes));
  for (const double value : {readings.with_point, readings.with_comma}) {
    if (std::isnan(value)) continue;
    require(std::isfinite(value) && read_number(CsvWriter().cell(value).text()).with_point == value);
  }
}
