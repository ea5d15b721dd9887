#include "io/table/table_builder.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

/// "row 3 ('Total')" or "rows 3 to 5 ('Total')"
std::string name_rows(const CellGrid& grid, std::size_t first, std::size_t end) {
  std::size_t column = 0;
  while (grid.at(first, column).empty()) ++column;
  const std::string start = quote(text_of(grid.at(first, column)));
  if (end - first == 1) return fmt::format("row {} ({})", grid.place(first).number, start);
  return fmt::format("rows {} to {} ({})", grid.place(first).number, grid.place(end - 1).number, start);
}

void note_left_out(const CellGrid& grid, std::size_t first, std::size_t end, std::string_view as, Notes& notes) {
  if (first < end) notes.push_back(fmt::format("left out {} as {}.", name_rows(grid, first, end), as));
}

void note_layout(const CellGrid& grid, const HeaderLayout& layout, Notes& notes) {
  const std::vector<std::size_t>& header = layout.header_rows;
  note_left_out(grid, 0, header.empty() ? layout.first_data_row : header.front(), "a title", notes);
  if (header.size() > 1) {
    notes.push_back(fmt::format("{} are the header.", name_rows(grid, header.front(), layout.first_data_row)));
  } else if (layout.doubtful) {
    notes.push_back(
        fmt::format("{} is taken for the header, though it holds numbers. If it is a sample, set data.header = false.",
                    name_rows(grid, header.front(), layout.first_data_row)));
  }
}

std::vector<std::string> parts_of(std::string_view text, char separator) {
  std::vector<std::string> parts = split(text, separator);
  std::erase(parts, "");
  return parts;
}

/// The separator between the values in a cell such as "1.5;7", or 0. Sentences have such marks too, so words may stand
/// among the values only if the parts are just as many as the `wanted` cells.
char separator_within(const Cell& cell, std::size_t wanted) {
  for (const char separator : {'\t', ';', '|', ' ', ','}) {
    if (cell.text.find(separator) == std::string_view::npos || content_of(cell) != Content::word) continue;
    const std::vector<std::string> parts = parts_of(cell.text, separator);
    const auto values =
        std::ranges::count_if(parts, [](const std::string& part) { return is_value(content_of({.text = part})); });
    const bool may_hold_words = parts.size() == wanted && separator != ' ' && (separator != ',' || wanted > 2);
    if (parts.size() > 1 && (may_hold_words ? 2 * values : values) >= std::ssize(parts)) return separator;
  }
  return 0;
}

}  // namespace

TableBuilder::TableBuilder(ReadOptions options, std::vector<KnownColumn> known)
    : options_(std::move(options)),
      known_(std::move(known)),
      columns_(options_, !known_.empty()),
      empty_rows_(!known_.empty()) {}

Table TableBuilder::take(CellGrid& grid, char delimiter, bool last) {
  Table table;
  const bool is_whole = !strays_ && last;
  const bool is_head = !strays_;
  std::size_t first = is_head ? read_head(grid, table.notes) : 0;
  if (delimiter != 0 && options_.delimiter.empty()) check_separators(grid, first, is_head);
  const StrayRows& strays = strays_.value();
  std::size_t end = strays.start_of_footer(grid, first);
  // If new data has only one row, it is a sample even if it looks like a summary.
  if (is_whole && end == first && !known_.empty()) end = std::min(first + 1, grid.rows());
  if (last) note_left_out(grid, end, grid.rows(), "a summary or footnote", table.notes);
  empty_rows_.find(grid, first, end, table.notes);
  CellGrid undecided =
      last || end == grid.rows() ? CellGrid() : grid.filtered([&](std::size_t row) { return row >= end; });

  if (const std::vector<std::size_t> rows = strays.among(grid, first, end); !rows.empty()) {
    const std::string others = rows.size() > 1 ? fmt::format(", with {} like it", rows.size() - 1) : "";
    note_left_out(grid, rows.front(), rows.front() + 1, "a heading, remark or summary" + others, table.notes);
    grid = grid.filtered(
        [&](std::size_t row) { return row >= first && row < end && !std::ranges::binary_search(rows, row); });
    first = 0;
    end = grid.rows();
  }
  if (first == end && known_.empty())
    throw InputError("it has no rows of data. Check the file, and data.sheet and data.range if they are set.");
  check_widths(grid, first, end, delimiter, table.notes);

  const std::size_t layout_notes = table.notes.size();
  table.columns = columns_.read(grid, headings_.columns, first, end, delimiter, table.notes);
  // Unlabelled summaries are kept when predicting: an extra prediction is harmless, and a missing one is not.
  const bool is_for_predicting = std::ranges::any_of(known_, &KnownColumn::optional);
  if (const std::size_t summaries = is_whole && !is_for_predicting ? count_unlabelled_summaries(table.columns) : 0;
      summaries > 0) {
    table.notes.resize(layout_notes);
    note_left_out(grid, end - summaries, end, "sums or means of the rows above", table.notes);
    table.columns = columns_.read(grid, headings_.columns, first, end - summaries, delimiter, table.notes);
  }
  empty_rows_.restore(grid, first, table.columns);
  table.has_header = has_header_;
  table.new_data_options = options_for_new_data();
  const auto has_level_na = [](const Column& column) { return std::ranges::count(column.levels, "NA") > 0; };
  if (std::ranges::count(options_.not_missing, "NA") == 0 && std::ranges::any_of(table.columns, has_level_na)) {
    table.new_data_options.not_missing.emplace_back("NA");
  }
  grid = std::move(undecided);
  return table;
}

std::size_t TableBuilder::read_head(const CellGrid& grid, Notes& notes) {
  if (grid.rows() == 0) throw InputError("it is empty. Check the file, and data.sheet and data.range if they are set.");
  Profile profile(grid);
  const HeaderLayout layout = find_header_layout(grid, profile, options_);
  note_layout(grid, layout, notes);
  has_header_ = !layout.header_rows.empty();
  headings_ = find_headings(grid, profile, layout, options_, known_, notes);
  if (headings_.columns.empty())
    throw InputError("it has no columns. Check the file, and data.delimiter if it is set.");
  if (!has_header_ && known_.empty() && headings_.columns.size() > 2 * grid.rows() && !options_.transpose) {
    notes.emplace_back("it has many more columns than rows. If each column is a sample, set data.transpose = true.");
  }
  for (const Heading& heading : headings_.columns) {
    if (heading.known_type) profile.expect(heading.column, content_for(*heading.known_type));
  }
  std::vector<std::string> header(has_header_ ? grid.columns() : 0);
  for (std::size_t column = 0; column < header.size(); ++column)
    header[column] = text_of(grid.at(layout.header_rows.front(), column));
  strays_.emplace(std::move(profile), std::move(header), !known_.empty());
  return layout.first_data_row;
}

// Refuses a cell that holds several values if its row is short of cells, or if its column's name has as many parts. Any
// other such cell may be a list.
void TableBuilder::check_separators(const CellGrid& grid, std::size_t first, bool is_head) const {
  const auto refuse = [&](std::size_t row, std::size_t column, char separator) {
    const bool is_blank = separator == ' ' || separator == '\t';
    throw InputError(
        "row {} has {} in one cell, so the file seems to mix separators. Use one throughout{}, or set data.delimiter "
        "to the true one.",
        grid.place(row).number, quote(grid.at(row, column).text),
        is_blank ? R"(, set data.delimiter = "space" for both spaces and tabs)" : "");
  };
  const auto is_short = [&](RowPlace place) { return place.width < headings_.width; };
  for (std::size_t row = first; (row = grid.find_place(row, grid.rows(), is_short)) < grid.rows(); ++row) {
    for (std::size_t column = 0; column < std::min(grid.place(row).width, grid.columns()); ++column) {
      const std::size_t wanted = headings_.width - grid.place(row).width + 1;
      if (const char separator = separator_within(grid.at(row, column), wanted)) refuse(row, column, separator);
    }
  }
  if (!is_head || !known_.empty() || first == grid.rows()) return;
  for (const Heading& heading : headings_.columns) {
    const Cell cell = grid.at(first, heading.column);
    const char separator = separator_within(cell, 0);
    if (separator == 0) continue;
    // The tabs in a name have already been turned into spaces.
    const std::size_t names = parts_of(heading.name, separator == '\t' ? ' ' : separator).size();
    if (!has_header_ || names == parts_of(cell.text, separator).size()) refuse(first, heading.column, separator);
  }
}

void TableBuilder::check_widths(const CellGrid& grid, std::size_t first, std::size_t end, char delimiter,
                                Notes& notes) const {
  const std::size_t width = headings_.width;
  if (width == 0) return;
  const auto describe = [&](std::size_t row) {
    return fmt::format("row {} has {}, but {} {}", grid.place(row).number, counted(grid.place(row).width, "cell"),
                       has_header_ ? "the header has" : "most rows have", width);
  };
  // A row with extra cells is refused, since its values may have shifted into the wrong columns.
  const auto is_long = [&](RowPlace place) { return place.width > width; };
  for (std::size_t row = first; grid.columns() > width && (row = grid.find_place(row, end, is_long)) < end; ++row) {
    for (std::size_t column = width; column < std::min(grid.place(row).width, grid.columns()); ++column) {
      if (grid.at(row, column).empty()) continue;
      throw InputError(
          "{}. Put quotes around cells that hold the delimiter, name every column, or set data.delimiter or "
          "data.range.",
          describe(row));
    }
  }
  const std::size_t needed = std::min(width, headings_.columns.back().column + 1);
  const std::size_t row = grid.find_place(first, end, [&](RowPlace place) { return place.width < needed; });
  if (row == end) return;
  if (delimiter == ' ') {
    throw InputError(
        "{}, and spaces do not show which are missing. Write NA for them, put quotes around names with spaces, or set "
        "data.delimiter.",
        describe(row));
  }
  notes.push_back(describe(row) + ". The last cells of such rows count as missing.");
}

ReadOptions TableBuilder::options_for_new_data() const {
  ReadOptions options{.missing = options_.missing,
                      .not_missing = options_.not_missing,
                      .encoding = options_.encoding,
                      .delimiter = options_.delimiter,
                      .quotes = options_.quotes,
                      .variables = options_.test_variables.empty() ? options_.variables : options_.test_variables,
                      .transpose = options_.transpose};
  for (const Heading& heading : headings_.columns) options.names.push_back(heading.name);
  if (options_.row_labels == false || options.names.front() == "column_1") options.row_labels = options_.row_labels;
  columns_.store_formats(options);
  return options;
}

}  // namespace flockfit::data
