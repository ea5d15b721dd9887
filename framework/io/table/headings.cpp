#include "io/table/headings.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/error.hpp"
#include "data/times.hpp"
#include "io/table/dates.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

using HeaderRow = std::vector<std::string>;

std::string positional_name(std::size_t index) {
  return fmt::format("column_{}", index + 1);
}

bool has_data(const CellGrid& grid, const HeaderLayout& layout, std::size_t column) {
  return grid.count_filled(column, layout.first_data_row, grid.rows(), 1) > 0;
}

/// Whether the first column counts the rows or names them, as R's row labels do.
bool starts_with_labels(const CellGrid& grid, const Profile& profile, std::size_t first, std::size_t last_column) {
  if (first + 1 >= grid.rows()) return false;
  const std::string_view label = grid.at(first, 0).text;
  const std::string_view next = grid.at(first + 1, 0).text;
  if ((label == "0" && next == "1") || (label == "1" && next == "2")) return true;
  return profile.holds(0) == Content::word && profile.holds(last_column) != Content::word && label != next &&
         last_column > 1;
}

bool shows_clock(const Cell& cell) {
  const double time = read_date(cell.text)[clock_only];
  return time >= 0 && time <= seconds_per_day;
}

/// The column of data that has no name, if the header is one name short. Throws InputError where that is ambiguous.
std::optional<std::size_t> unnamed_column(const CellGrid& grid, const Profile& profile, const HeaderLayout& layout,
                                          const ReadOptions& options) {
  const std::size_t header = layout.header_rows.back();
  const std::size_t first = layout.first_data_row;
  const std::size_t names = grid.place(header).width;
  if (names + 1 != profile.usual_width() || !has_data(grid, layout, names)) return std::nullopt;
  const bool has_labels = options.row_labels != false && starts_with_labels(grid, profile, first, names);
  for (std::size_t column = 1; column <= names && !has_labels; ++column) {
    const bool follows_date = profile.holds(column - 1) == Content::time && !shows_clock(grid.at(first, column - 1));
    const bool has_own_name = column < names && time_word(grid.at(header, column).text) != TimeWord::none;
    if (follows_date && shows_clock(grid.at(first, column)) && !has_own_name) return column;
  }
  if (options.row_labels.has_value()) return *options.row_labels ? 0 : names;
  if (!has_labels) return std::nullopt;
  const bool had_labels_in_training = !options.names.empty() && options.names.front() == positional_name(0);
  if (had_labels_in_training) return 0;
  throw InputError(
      "the header has {} and the rows have {} cells. If the first column labels the rows and has no name, set "
      "data.row_labels = true. If the last column has no name, set data.row_labels = false.",
      counted(names, "name"), names + 1);
}

std::vector<HeaderRow> header_texts(const CellGrid& grid, const HeaderLayout& layout,
                                    std::optional<std::size_t> unnamed) {
  std::vector<HeaderRow> rows;
  for (const std::size_t row : layout.header_rows) {
    HeaderRow& names = rows.emplace_back(grid.columns());
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (column != unnamed) names[column] = text_of(grid.at(row, unnamed && column > *unnamed ? column - 1 : column));
    }
    // NumPy and gnuplot write their header as a comment.
    if (names.front().starts_with("# ") && !names.front().starts_with("# of ")) names.front().erase(0, 2);
  }
  return rows;
}

/// The header row that holds the names: the one with the most distinct entries. Rows of group names have gaps, and
/// units repeat.
std::size_t row_of_names(const std::vector<HeaderRow>& rows) {
  const auto merit = [](const HeaderRow& row) {
    std::unordered_set<std::string_view> different;
    std::size_t filled = 0;
    for (const std::string& name : row) {
      if (name.empty() || name.find_first_not_of("-=/") == std::string::npos) continue;
      different.insert(name);
      ++filled;
    }
    return different.size() + filled;
  };
  return rows.size() == 1 ? 0 : std::ranges::max_element(rows, {}, merit) - rows.begin();
}

Heading heading_from(const std::vector<HeaderRow>& rows, std::size_t names_row, std::size_t column) {
  Heading heading{.column = column, .name = rows[names_row][column]};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::string& text = rows[row][column];
    if (row == names_row || text.empty()) continue;
    if (heading.name.empty()) {
      heading.name = text;
    } else {
      heading.aliases.push_back(text);
    }
  }
  return heading;
}

/// Leaves out remarks and side calculations: mostly empty columns at the right, unnamed or beyond an empty column.
void drop_margin(const CellGrid& grid, const HeaderLayout& layout, std::vector<Heading>& headings, Notes& notes) {
  const std::size_t rows = grid.rows() - layout.first_data_row;
  const std::size_t enough = (rows + 1) / 2;
  const auto is_sparse = [&](const Heading& heading) {
    return grid.count_filled(heading.column, layout.first_data_row, grid.rows(), enough) < enough;
  };
  std::size_t kept = headings.size();
  for (std::size_t index = kept; index > 1 && is_sparse(headings[index - 1]); --index) {
    const Heading& heading = headings[index - 1];
    const bool unnamed_last = heading.name.empty() && index == kept && !layout.header_rows.empty();
    if (unnamed_last || heading.column > headings[index - 2].column + 1) kept = index - 1;
  }
  if (kept == headings.size()) return;
  notes.push_back(fmt::format(
      "the few cells from column {} on stand beside the table and are left out. data.range says where the table is.",
      headings[kept].column + 1));
  headings.resize(kept);
}

/// A repeated name is prefixed with its group's name, which is written above the group's first column, or else is
/// numbered.
void make_names_unique(const std::vector<HeaderRow>& rows, std::vector<Heading>& headings, Notes& notes) {
  std::unordered_map<std::string, std::size_t> uses;
  for (const Heading& heading : headings) ++uses[heading.name];
  std::string group;
  for (Heading& heading : headings) {
    if (!heading.aliases.empty()) group = heading.aliases.front();
    if (rows.size() > 1 && uses[heading.name] > 1 && !group.empty() && !heading.name.empty()) {
      heading.name = fmt::format("{} {}", group, heading.name);
    }
  }
  uses.clear();
  for (std::size_t index = 0; index < headings.size(); ++index) {
    std::string& name = headings[index].name;
    if (name.empty()) name = positional_name(index);
    const std::string wanted = name;
    while (uses[name]++ > 0) name = fmt::format("{}_{}", wanted, name == wanted ? uses[wanted] : ++uses[wanted]);
    if (name != wanted)
      notes.push_back(
          fmt::format("the name {} is repeated, so column {} is called {}.", quote(wanted), index + 1, quote(name)));
  }
}

/// Whether these names include every feature and no target.
bool are_inputs(std::span<const std::string> names, const std::vector<KnownColumn>& known) {
  const std::unordered_set<std::string_view> present(names.begin(), names.end());
  return !known.empty() && std::ranges::all_of(known, [&](const KnownColumn& column) {
    return present.contains(column.name) != column.optional;
  });
}

/// Names for new data without a header: those of training, with or without the columns that it need not have.
std::vector<Heading> headings_by_position(std::vector<Heading> filled, std::size_t width, const ReadOptions& options,
                                          const std::vector<KnownColumn>& known) {
  std::vector<std::string> required = options.names;
  for (const KnownColumn& column : known) {
    if (column.optional) std::erase(required, column.name);
  }
  // Empty columns are missing values where that gives the right number of columns, and otherwise margins.
  const std::size_t first = width > 0 || filled.empty() ? 0 : filled.front().column;
  std::vector<Heading> all(width > 0 || filled.empty() ? width : filled.back().column + 1 - first);
  for (std::size_t index = 0; index < all.size(); ++index) all[index].column = first + index;
  for (std::vector<Heading>* headings : {&all, &filled}) {
    const std::size_t count = headings->size();
    const std::vector<std::string>& names = count == required.size() ? required : options.names;
    if (count != names.size() && !(count < names.size() && are_inputs(std::span(names).first(count), known))) continue;
    for (std::size_t index = 0; index < count; ++index) (*headings)[index].name = names[index];
    return std::move(*headings);
  }
  throw InputError(
      "it has no header and {}, but data.names lists {}. Add a header row, or give the columns in this order: {}.",
      counted(filled.size(), "column"), options.names.size(), join(options.names, ", "));
}

/// A model from a file without a header takes the columns of new data by position, whatever they are called there.
void add_positional_aliases(std::vector<Heading>& headings, const std::vector<std::string>& trained) {
  if (headings.size() != trained.size()) return;
  for (std::size_t index = 0; index < trained.size(); ++index) {
    if (trained[index] != positional_name(index)) return;
  }
  for (std::size_t index = 0; index < headings.size(); ++index) headings[index].aliases.push_back(trained[index]);
}

void mark_known(std::vector<Heading>& headings, const std::vector<KnownColumn>& known) {
  std::unordered_map<std::string, ColumnType> types;
  for (const KnownColumn& column : known) types.emplace(name_key(column.name), column.type);
  for (const KnownColumn& column : known) types.insert_or_assign(column.name, column.type);
  for (Heading& heading : headings) {
    auto found = types.find(heading.name);
    if (found == types.end()) found = types.find(name_key(heading.name));
    for (const std::string& alias : heading.aliases) {
      if (found == types.end()) found = types.find(name_key(alias));
    }
    if (found != types.end()) heading.known_type = found->second;
  }
}

}  // namespace

Headings find_headings(const CellGrid& grid, const Profile& profile, const HeaderLayout& layout,
                       const ReadOptions& options, const std::vector<KnownColumn>& known, Notes& notes) {
  const bool has_header = !layout.header_rows.empty();
  const auto unnamed = has_header ? unnamed_column(grid, profile, layout, options) : std::nullopt;
  std::vector<HeaderRow> rows = header_texts(grid, layout, unnamed);
  const std::size_t names_row = has_header ? row_of_names(rows) : 0;
  if (unnamed == 0U) {
    notes.emplace_back(
        "the header is one name short, so the first column is taken for row labels. If the last name is "
        "the missing one, set data.row_labels = false.");
  } else if (unnamed && shows_clock(grid.at(layout.first_data_row, *unnamed))) {
    const std::string& date = rows[names_row][*unnamed - 1];
    rows[names_row][*unnamed] = date + " clock";
    notes.push_back(fmt::format("{} stands over a date and a time of day. The second column is called {}.", quote(date),
                                quote(rows[names_row][*unnamed])));
  }

  Headings result{.width = has_header ? grid.place(layout.header_rows[names_row]).width + (unnamed ? 1 : 0)
                                      : profile.usual_width()};
  for (std::size_t column = 0; column < grid.columns(); ++column) {
    Heading heading = has_header ? heading_from(rows, names_row, column) : Heading{.column = column};
    if (!heading.name.empty() || has_data(grid, layout, column)) result.columns.push_back(std::move(heading));
  }
  if (!has_header && !options.names.empty()) {
    result.columns = headings_by_position(std::move(result.columns), result.width, options, known);
  } else if (known.empty()) {
    drop_margin(grid, layout, result.columns, notes);
  }
  make_names_unique(rows, result.columns, notes);
  if (has_header) add_positional_aliases(result.columns, options.names);
  if (!known.empty()) mark_known(result.columns, known);
  for (Heading& heading : result.columns) {
    heading.holds_classes = std::ranges::count(options.class_columns, heading.name) > 0;
  }
  return result;
}

}  // namespace flockfit::data
