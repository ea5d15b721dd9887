#include "io/table/column_reader.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

/// The commonest kind of content, judged from about a thousand cells spread over the column.
Content prevailing_content(const ColumnCells& cells) {
  const std::size_t step = cells.size / 1000 + 1;
  ContentCounts counts;
  // Stop early once numbers clearly lead, since the conversion counts the words anyway.
  constexpr std::size_t convincing = 30;
  std::size_t next = 0;
  cells.grid->scan(cells.column, cells.first_row, cells.first_row + cells.size, [&](std::size_t row, const Cell& cell) {
    if (row < next || cell.empty()) return true;
    const Content content = cells.missing->has(cell) ? Content::missing : content_of(cell);
    counts.add(content);
    if (content != Content::missing) next = row + std::min(step, counts.numbers + counts.times + counts.words);
    return counts.numbers < convincing + 10 * (counts.words + counts.times);
  });
  return counts.prevailing();
}

/// A column called "time" may be a duration. It is taken for the time axis only if it is first and ascending.
bool is_time_axis(const Heading& heading, const std::vector<double>& values) {
  if (heading.column > 0) return false;
  const TimeWord meaning = time_word(heading.name);
  return (meaning == TimeWord::time || meaning == TimeWord::day) && std::ranges::is_sorted(values);
}

/// Whether a numeric column has too many words for them to be typing errors.
bool has_many_words(const NumberConversion& numbers) {
  return numbers.unreadable.count > 1 && 10 * numbers.unreadable.count > numbers.readable + numbers.unreadable.count;
}

constexpr std::array<std::string_view, 3> date_order_names{"dmy", "mdy", "ymd"};

std::optional<DateOrder> date_order_named(const std::string& name) {
  if (name.empty()) return std::nullopt;
  const auto* const found = std::ranges::find(date_order_names, lowercase(name));
  if (found == date_order_names.end()) {
    throw InputError(R"(data.date_order is {}. Give "dmy", "mdy" or "ymd".)", quote(name));
  }
  return static_cast<DateOrder>(found - date_order_names.begin());
}

char more_frequent_mark(std::size_t points, std::size_t commas) {
  if (points + commas == 0) return 0;
  return commas > points ? ',' : '.';
}

}  // namespace

Content ColumnDraft::expected_content() const {
  if (heading_->holds_classes) return Content::word;
  if (!heading_->known_type) return prevailing_content(cells_);
  // Dates may be stored as numbers, such as 20200304.
  if (heading_->known_type == ColumnType::time && prevailing_content(cells_) == Content::number) return Content::number;
  return content_for(*heading_->known_type);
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
  if (numbers.unreadable.count <= numbers.readable &&
      (words.levels.size() > most_numbered_levels || 2 * words.levels.size() > words.readable))
    return;
  words_among_numbers_ = numbers.unreadable;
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
    report_unreadable(*times, "date", notes);
  }
  column.values = std::move(std::visit([](Conversion& each) -> Conversion& { return each; }, conversion_).values);
  return column;
}

void ColumnDraft::finish_numbers(NumberConversion& numbers, Column& column, Notes& notes) const {
  report_unreadable(numbers, "number", notes);
  if (heading_->known_type == ColumnType::number) return;
  const bool must_be_times = heading_->known_type == ColumnType::time;
  const bool is_expected = must_be_times || mentions_date(column.name) || is_time_axis(*heading_, numbers.values);
  // A few serial numbers can look like dates by chance, but hardly 32 of them.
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
  const bool is_text = !heading_->holds_classes && is_free_text(words.levels.size(), words.readable);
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

void ColumnDraft::report_unreadable(const Conversion& conversion, std::string_view expected, Notes& notes) const {
  if (conversion.unreadable.count == 0) return;
  const std::string cells = cells_.name_cells(conversion.unreadable);
  if (heading_->known_type && conversion.unreadable.count > std::max<std::size_t>(conversion.readable, 2)) {
    throw InputError(
        "column {} should hold {}s, but has {}. Check the columns, or list what means a missing value in data.missing.",
        quote(heading_->name), expected, cells);
  }
  notes.push_back(fmt::format("column {} has {}, which {} no {} and {} as missing.", quote(heading_->name), cells,
                              conversion.unreadable.count == 1 ? "is" : "are",
                              std::string(expected) + (conversion.unreadable.count == 1 ? "" : "s"),
                              conversion.unreadable.count == 1 ? "counts" : "count"));
}

ColumnReader::ColumnReader(const ReadOptions& options, bool is_new_data)
    : missing_(options.missing, options.not_missing),
      is_new_data_(is_new_data),
      decimal_mark_(options.decimal.empty() ? '\0' : options.decimal.front()),
      decimal_mark_binds_(!is_new_data && !options.decimal.empty()),
      date_order_(date_order_named(options.date_order)),
      date_order_binds_(!is_new_data) {
  if (!options.decimal.empty() && options.decimal != "." && options.decimal != ",") {
    throw InputError(R"(data.decimal is {}. Give "." or ",".)", quote(options.decimal));
  }
}

std::vector<Column> ColumnReader::read(const CellGrid& grid, const std::vector<Heading>& headings, std::size_t first,
                                       std::size_t end, char delimiter, Notes& notes) {
  std::vector<ColumnDraft> drafts;
  drafts.reserve(headings.size());
  for (const Heading& heading : headings) {
    drafts.emplace_back(heading, ColumnCells{&grid, &missing_, heading.column, first, end - first});
  }
  const auto for_each_draft = [&](const auto& work) {
    // Small blocks let the threads finish together, which counts in each piece of a stream.
    constexpr std::size_t cells_worth_a_thread = 1 << 15;
    constexpr std::size_t block_cells = 1 << 12;
    const std::size_t height = end - first + 1;
    parallel_blocks(drafts.size(),
                    height * drafts.size() < cells_worth_a_thread ? drafts.size() + 1 : block_cells / height + 1,
                    [&](std::size_t start, std::size_t size) {
                      for (ColumnDraft& draft : std::span(drafts).subspan(start, size)) work(draft);
                    });
  };
  for_each_draft([&](ColumnDraft& draft) { draft.convert(date_order_, date_order_binds_); });
  const char shown = mark_shown_by(drafts);
  for_each_draft([&](ColumnDraft& draft) { choose_decimal_mark(draft, shown, delimiter); });
  if (!decimal_mark_binds_ && shown != 0) decimal_mark_ = shown;
  choose_date_orders(drafts);

  std::vector<Column> columns;
  columns.reserve(drafts.size());
  for (ColumnDraft& draft : drafts) {
    if (!is_new_data_) draft.keep_na_among_codes(notes);
    Notes ignored;
    columns.push_back(draft.finish(matters(draft) ? notes : ignored));
  }
  return columns;
}

void ColumnReader::store_formats(ReadOptions& options) const {
  if (decimal_mark_ != 0) options.decimal = std::string(1, decimal_mark_);
  if (date_order_) options.date_order = date_order_names.at(*date_order_);
}

bool ColumnReader::matters(const ColumnDraft& draft) const {
  return !is_new_data_ || draft.heading().known_type;
}

char ColumnReader::mark_shown_by(const std::vector<ColumnDraft>& drafts) {
  std::size_t points = 0;
  std::size_t commas = 0;
  for (const ColumnDraft& draft : drafts) {
    if (const auto* numbers = draft.as<NumberConversion>()) {
      points += numbers->points;
      commas += numbers->commas;
    }
  }
  return points > 0 && commas > 0 ? '\0' : more_frequent_mark(points, commas);
}

void ColumnReader::choose_decimal_mark(ColumnDraft& draft, char shown_by_file, char delimiter) const {
  const auto* numbers = draft.as<NumberConversion>();
  if (numbers == nullptr || !numbers->ambiguous) return;
  // From the strongest evidence to the weakest. Semicolons are what spreadsheets write where 1.234 is a thousand.
  const bool only_points = !numbers->ambiguous_has_comma;
  const std::array<char, 6> evidence{decimal_mark_binds_ ? decimal_mark_ : '\0',
                                     more_frequent_mark(numbers->points, numbers->commas),
                                     shown_by_file,
                                     only_points && delimiter == ',' ? '.' : '\0',
                                     decimal_mark_,
                                     only_points && delimiter != ';' ? '.' : '\0'};
  const auto* const mark = std::ranges::find_if(evidence, [](char each) { return each != 0; });
  if (mark != evidence.end()) {
    if (*mark == ',') draft.use_decimal_comma();
  } else if (matters(draft)) {
    throw InputError(
        R"(column {} has {}, whose mark may be a decimal {} or separate thousands. Set data.decimal to "," or "." to say which is the decimal mark.)",
        quote(draft.heading().name), draft.cells().name_cell(*numbers->ambiguous), only_points ? "point" : "comma");
  } else {
    draft.use_words();
  }
}

void ColumnReader::choose_date_orders(std::vector<ColumnDraft>& drafts) {
  for (const ColumnDraft& draft : drafts) {
    const auto* times = draft.as<TimeConversion>();
    if (times != nullptr && times->order && *times->order != clock_only && !times->ambiguous)
      date_order_ = times->order;
  }
  for (ColumnDraft& draft : drafts) {
    const auto ambiguous_cell = [&] {
      const auto* times = draft.as<TimeConversion>();
      return times == nullptr ? std::nullopt : times->ambiguous;
    };
    if (ambiguous_cell() && date_order_) draft.convert(date_order_, false);
    const auto cell = ambiguous_cell();
    if (cell && matters(draft)) {
      throw InputError(
          R"(column {} has {}, and no date shows which number is the day. Set data.date_order to "dmy", "mdy" or "ymd".)",
          quote(draft.heading().name), draft.cells().name_cell(*cell));
    }
    if (cell) draft.use_words();
  }
}

}  // namespace flockfit::data
