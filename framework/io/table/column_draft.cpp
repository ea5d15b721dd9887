#include "io/table/column_draft.hpp"

#include <algorithm>
#include <functional>

#include "base/error.hpp"
#include "io/table/time_names.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

/// Sees about a thousand cells, spread over the column.
Content prevailing_content(const ColumnCells& cells) {
  const std::size_t step = cells.size / 1000 + 1;
  ContentCounts counts;
  // Numbers convince soonest, since converting them counts the words anyway.
  constexpr std::size_t convincing = 30;
  std::size_t next = 0;
  cells.grid->scan(cells.column, cells.first_row, cells.first_row + cells.size, [&](std::size_t row, const Cell& cell) {
    if (row < next || cell.empty()) return true;
    const Content content = cells.missing->has(cell) ? Content::gap : content_of(cell);
    counts.add(content);
    if (content != Content::gap) next = row + std::min(step, counts.numbers + counts.times + counts.words);
    return counts.numbers < convincing + 10 * (counts.words + counts.times);
  });
  return counts.prevailing();
}

/// "Time" can be a duration too, but hardly in the first column and in rising order.
bool is_time_axis(const Heading& heading, const std::vector<double>& values) {
  if (heading.column > 0) return false;
  const TimeWord meaning = time_word(heading.name);
  return (meaning == TimeWord::time || meaning == TimeWord::day) && std::ranges::is_sorted(values);
}

/// Whether the words in a column of numbers are too many to be slips.
bool has_many_words(const NumberConversion& numbers) {
  return numbers.odd.count > 1 && 10 * numbers.odd.count > numbers.readable + numbers.odd.count;
}

}  // namespace

Content ColumnDraft::expected_content() const {
  if (!heading_->known_type) return prevailing_content(cells_);
  switch (*heading_->known_type) {
    case ColumnType::number:
      return Content::number;
    case ColumnType::time:
      return prevailing_content(cells_) == Content::number ? Content::number : Content::time;
    default:
      return Content::word;
  }
}

void ColumnDraft::convert(std::optional<DateOrder> preferred, bool binding) {
  const Content content = expected_content();
  if (content == Content::word) return use_words();
  if (content == Content::time) {
    conversion_ = to_times(cells_, preferred, binding);
    return;
  }
  const NumberConversion& numbers = conversion_.emplace<NumberConversion>(to_numbers(cells_, '.'));
  if (heading_->known_type || !has_many_words(numbers)) return;
  // 2, 3, 4 and "5 or more" are levels. Measurements stay numbers, however many of them are "<0.05".
  constexpr std::size_t most_numbered_levels = 12;
  LevelConversion words = to_levels(cells_);
  if (numbers.odd.count <= numbers.readable &&
      (words.levels.size() > most_numbered_levels || 2 * words.levels.size() > words.readable))
    return;
  words_among_numbers_ = numbers.odd;
  conversion_ = std::move(words);
}

void ColumnDraft::keep_na_among_codes(Notes& notes) {
  const auto is_code = [](const std::string& level) {
    return level.size() > 1 && level.size() < 6 && level != "NA" &&
           std::ranges::all_of(level, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
  };
  const auto* words = as<LevelConversion>();
  if (words == nullptr || words->readable == cells_.size || !std::ranges::all_of(words->levels, is_code)) return;
  LevelConversion with_na = to_levels(cells_, true);
  if (words->levels.empty() || with_na.readable == words->readable) return;
  notes.push_back(fmt::format(
      R"(column {} holds codes, so NA is taken for one. If it means a missing value, set data.missing = ["NA"].)",
      quote(heading_->name)));
  conversion_ = std::move(with_na);
}

Column ColumnDraft::finish(Notes& notes) {
  Column column{.name = heading_->name, .aliases = heading_->aliases};
  if (auto* numbers = std::get_if<NumberConversion>(&conversion_)) finish_numbers(*numbers, column, notes);
  if (auto* words = std::get_if<LevelConversion>(&conversion_)) finish_levels(*words, column, notes);
  if (auto* times = std::get_if<TimeConversion>(&conversion_)) {
    column.type = ColumnType::time;
    column.offsets = std::move(times->offsets);
    name_odd_cells(*times, "date", notes);
  }
  column.values = std::move(std::visit([](Conversion& each) -> Conversion& { return each; }, conversion_).values);
  return column;
}

void ColumnDraft::finish_numbers(NumberConversion& numbers, Column& column, Notes& notes) const {
  name_odd_cells(numbers, "number", notes);
  if (heading_->known_type == ColumnType::number) return;
  const bool must_be_times = heading_->known_type == ColumnType::time;
  const bool is_expected = must_be_times || mentions_date(column.name) || is_time_axis(*heading_, numbers.values);
  // A few serial numbers can spell dates by chance, but not a month's worth.
  constexpr std::size_t convincing = 32;
  const bool varies = std::ranges::adjacent_find(numbers.values, std::not_equal_to<>()) != numbers.values.end();
  if (!is_expected && (numbers.readable < convincing || !varies)) return;
  const std::string_view code = numbers_to_times(numbers.values, is_expected);
  if (code.empty()) {
    if (must_be_times)
      throw InputError("column {} holds numbers where dates are needed. Write them as 2020-03-04.", quote(column.name));
    return;
  }
  column.type = ColumnType::time;
  if (!must_be_times)
    notes.push_back(fmt::format("column {} is read as dates, taking its numbers for {}.", quote(column.name), code));
}

void ColumnDraft::finish_levels(LevelConversion& words, Column& column, Notes& notes) const {
  const bool is_text = is_free_text(words.levels.size(), words.readable);
  column.type = heading_->known_type.value_or(is_text ? ColumnType::text : ColumnType::category);
  column.levels = std::move(words.levels);
  if (words_among_numbers_.count > 0) {
    notes.push_back(fmt::format(
        "column {} is not read as numbers, because of {}. If those mean missing values, list them in data.missing.",
        quote(column.name), cells_.name_cells(words_among_numbers_)));
  }
  if (column.type == ColumnType::category && words.respelled) {
    notes.push_back(fmt::format("column {} has {}, which is taken for {}.", quote(column.name),
                                cells_.name_cell(*words.respelled),
                                quote(column.levels[static_cast<std::size_t>(words.values[*words.respelled])])));
  }
  constexpr std::size_t few_levels = 1000;
  if (heading_->column > 1 || heading_->known_type || column.levels.size() > few_levels) return;
  const auto total = std::ranges::find(column.levels, SummaryWord::total,
                                       [](const std::string& level) { return summary_word(level); });
  if (total == column.levels.end()) return;
  const auto index =
      std::ranges::find(words.values, static_cast<double>(total - column.levels.begin())) - words.values.begin();
  notes.push_back(fmt::format(
      "column {} has {}, which stands among the data and is kept as a sample. If such rows are sums, delete them.",
      quote(column.name), cells_.name_cell(index)));
}

void ColumnDraft::name_odd_cells(const Conversion& conversion, std::string_view expected, Notes& notes) const {
  if (conversion.odd.count == 0) return;
  const std::string cells = cells_.name_cells(conversion.odd);
  if (heading_->known_type && conversion.odd.count > std::max<std::size_t>(conversion.readable, 2)) {
    throw InputError(
        "column {} should hold {}s, but has {}. Check the columns, or list what means a missing value in data.missing.",
        quote(heading_->name), expected, cells);
  }
  notes.push_back(fmt::format("column {} has {}, which {} no {} and {} as missing.", quote(heading_->name), cells,
                              conversion.odd.count == 1 ? "is" : "are",
                              std::string(expected) + (conversion.odd.count == 1 ? "" : "s"),
                              conversion.odd.count == 1 ? "counts" : "count"));
}

}  // namespace flockfit::data
