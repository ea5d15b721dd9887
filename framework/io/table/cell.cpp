#include "io/table/cell.hpp"

#include <fmt/format.h>

#include "data/times.hpp"
#include "io/table/csv_writer.hpp"
#include "io/table/dates.hpp"
#include "io/table/numbers.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {

Content content_of(const Cell& cell) {
  if (cell.empty()) return Content::nothing;
  if (cell.kind == CellKind::time) return Content::time;
  if (cell.kind == CellKind::number || read_number(cell.text).any()) return Content::number;
  if (means_no_value(cell.text)) return Content::missing;
  return any_reading(read_date(cell.text)) ? Content::time : Content::word;
}

std::string text_of(const Cell& cell) {
  if (cell.kind == CellKind::text) return tidy(without_formula_guard(cell.text));
  return cell.kind == CellKind::time ? format_time(cell.value) : fmt::format("{}", cell.value);
}

}  // namespace flockfit::data
