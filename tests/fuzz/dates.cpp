#include "io/table/dates.hpp"

#include <cmath>

#include "data/times.hpp"
#include "fuzz.hpp"

// A time reads back, to the millisecond, from the way the program writes it.
void try_input(std::string_view bytes) {
  using namespace flockfit::data;
  for (const double seconds : read_date(bytes)) {
    if (std::isnan(seconds)) continue;
    require(std::abs(read_date(format_time(seconds, TimeFormat::date_and_time)).front() - seconds) < 1e-3);
  }
}
