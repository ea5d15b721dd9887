#include "io/table/table.hpp"

#include <array>
#include <cmath>
#include <set>

#include "fuzz.hpp"
#include "io/table/container.hpp"
#include "io/table/read_table.hpp"
#include "io/table/record_parser.hpp"

namespace {

using namespace flockfit::data;

void require_well_formed(const Table& table) {
  std::set<std::string> names;
  for (const Column& column : table.columns) {
    require(!column.name.empty() && names.insert(column.name).second && column.values.size() == table.rows());
    const bool has_levels = column.type == ColumnType::category || column.type == ColumnType::text;
    for (const double value : column.values) {
      require(!std::isinf(value) && !(has_levels && value >= static_cast<double>(column.levels.size())));
    }
  }
}

/// A fuzzer's input is too short to be cut into chunks, so this cuts it after every line.
void require_same_cells_in_pieces(const std::string& lines, char delimiter) {
  RecordParser at_once(delimiter);
  at_once.feed(lines);
  const CellGrid whole(at_once.take());
  RecordParser by_line(delimiter);
  CellGrid pieces;
  for (std::string_view rest = lines; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
    by_line.feed(rest.substr(0, rest.find('\n') + 1));
    pieces.append(by_line.take(), 0);
  }
  require(whole.rows() == pieces.rows());
  for (std::size_t row = 0; row < whole.rows(); ++row) {
    require(whole.place(row).width == pieces.place(row).width);
    for (std::size_t column = 0; column < whole.place(row).width; ++column) {
      require(whole.at(row, column).text == pieces.at(row, column).text);
    }
  }
}

}  // namespace

// Delimited text, for training and then as new data. The last byte chooses the options.
void try_input(std::string_view bytes) {
  if (bytes.empty() || format_of(bytes, "") != FileFormat::text) return;
  const unsigned choices = static_cast<unsigned char>(bytes.back()) ^ '\n';
  require_same_cells_in_pieces(std::string(bytes) + '\n', std::array{',', ';', ' ', no_delimiter}[choices >> 6]);
  ReadOptions options;
  if ((choices & 1) != 0) options.header = (choices & 2) != 0;
  if ((choices & 4) != 0) options = {.missing = {"-1", "x"}, .decimal = ",", .date_order = "dmy"};
  if ((choices & 8) != 0) options.transpose = true;
  if ((choices & 16) != 0) options.range = "B2:E9";
  const std::filesystem::path file = file_in_memory(bytes.substr(0, bytes.size() - 1));

  if ((choices & 32) != 0) {
    options.names = {"day", "site", "load"};
    const std::vector<KnownColumn> known{
        {"day", ColumnType::time}, {"site", ColumnType::category}, {"load", ColumnType::number, true}};
    return stream_table(file, options, known, require_well_formed);
  }
  const Table table = read_table(file, options);
  require_well_formed(table);
  require(table.rows() > 0);
}
