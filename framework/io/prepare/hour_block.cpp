#include "io/prepare/hour_block.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.hpp"
#include "io/prepare/columns.hpp"
#include "io/prepare/feature_matrix.hpp"
#include "io/prepare/row_times.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

constexpr std::string_view default_block_target = "value";

// "H09" is the letters "h" and the number 9, and "9:30" is ":" and 930.
struct NumberedName {
  std::string letters;
  std::optional<std::size_t> number;
};

NumberedName numbered_name(const Column& column) {
  std::string letters;
  std::string digits;
  for (const char letter : name_key(column.name)) (is_digit(letter) ? digits : letters) += letter;
  return {letters, column.type == ColumnType::number ? whole_number(digits) : std::nullopt};
}

// Whether the column's number follows the one before. The day's last column may be 0, for midnight.
bool continues_run(const Column& before, const Column& column) {
  const NumberedName first = numbered_name(before);
  const NumberedName second = numbered_name(column);
  return first.number && second.number && first.letters == second.letters &&
         (*second.number > *first.number || *second.number == 0);
}

// Whether the ranges of adjacent columns overlap. Those of one quantity at successive hours do; unrelated features may
// not.
bool neighbours_overlap(std::span<const Column> run) {
  const auto apart = [](const Column& a, const Column& b) {
    const auto lies_below = [](const Column& low, const Column& high) {
      double top = -HUGE_VAL;
      for (const double cell : low.values) top = std::fmax(top, cell);
      return std::ranges::none_of(high.values, [&](double cell) { return cell <= top; });
    };
    return lies_below(a, b) || lies_below(b, a);
  };
  return std::ranges::adjacent_find(run, apart) == run.end();
}

std::span<const Column> run_of_hours(const Table& table) {
  constexpr std::array<std::ptrdiff_t, 5> columns_per_day{24, 48, 96, 144, 288};
  for (auto first = table.columns.begin(); first != table.columns.end();) {
    auto end = first + 1;
    while (end != table.columns.end() && continues_run(*(end - 1), *end)) ++end;
    // With a number column after them, "x1" to "x24" are that column's features, but "1" to "24" are still hours.
    const bool is_last =
        std::none_of(end, table.columns.end(), [](const Column& column) { return column.type == ColumnType::number; });
    const bool bare = numbered_name(*first).letters.find_first_not_of(':') == std::string::npos;
    if (std::ranges::count(columns_per_day, end - first) > 0 && (is_last || bare) &&
        (table.has_header || neighbours_overlap({first, end}))) {
      return {first, end};
    }
    first = end;
  }
  return {};
}

}  // namespace

std::vector<std::string> find_block(const Table& table, const DatasetSpec& spec) {
  std::vector<std::string> names;
  if (spec.series && !spec.series->block.empty()) {
    for (const ColumnRef& listed : listed_columns(table, spec.series->block, "series.block")) {
      if (listed.column->type != ColumnType::number) {
        throw InputError("series.block: '{}' is no column of numbers. Leave it out.", listed.column->name);
      }
      names.push_back(listed.column->name);
    }
    return names;
  }
  const std::vector<std::string>& target = spec.data.target;
  const bool names_no_column =
      target.empty() || (target.size() == 1 && target[0] == default_block_target && table.find(target[0]) == nullptr);
  const bool may_be_series = spec.series || (spec.data.ordered != false && !date_columns(table).empty());
  if (!names_no_column || !may_be_series || !spec.data.features.empty()) return names;
  for (const Column& column : run_of_hours(table)) names.push_back(column.name);
  return names;
}

std::string block_target(const DatasetSpec& spec) {
  return spec.data.target.empty() ? std::string(default_block_target) : spec.data.target.front();
}

Table unrolled(const Table& table, const std::vector<std::string>& block, const std::string& target) {
  Table cells{.path = table.path, .has_header = table.has_header, .new_data_options = table.new_data_options};
  Column values{.name = target, .values = std::vector<double>(table.rows() * block.size())};
  std::vector<bool> in_block(table.columns.size());
  for (std::size_t hour = 0; hour < block.size(); ++hour) {
    const Column& column = trained_column(table, block[hour]);
    in_block[&column - table.columns.data()] = true;
    for (std::size_t row = 0; row < table.rows(); ++row) values.values[row * block.size() + hour] = column.values[row];
  }
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    const Column& column = table.columns[place];
    if (in_block[place] || column.name == target) continue;
    Column& repeated = cells.columns.emplace_back(Column{column.name, column.type, {}, column.levels, column.aliases});
    for (const double cell : column.values) repeated.values.insert(repeated.values.end(), block.size(), cell);
    for (const double offset : column.offsets) repeated.offsets.insert(repeated.offsets.end(), block.size(), offset);
  }
  cells.columns.push_back(std::move(values));
  return cells;
}

}  // namespace flockfit::data
